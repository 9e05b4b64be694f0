// The device's compiler looks names up as the host's did. From the inside, it searches:
//
// - `yoke_text`, which stands for the host's global namespace;
// - `yoke_guard`, which has a deleted function for each name that would otherwise mean something else;
// - `yoke_used`, where every namespace's names show, since the host may have had a `using` for them;
// - the device's own global names.
//
// A generated kernel holds a user's class as plain words, and only the functions that it calls see the class.
// So no constructor runs for a group's memory, and the class need have no default one.
#include "portable/in_cpp.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "portable/library.hpp"
#include "portable/literal.hpp"
#include "portable/parameters.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view accessors_text =
#include "accessors.cl.inc"
    ;

constexpr std::string_view root = "::yoke_used::yoke_guard::yoke_text";

std::string qualifier_of(const namespace_path& path) {
  std::string text(root);
  for (const std::string& each : path) text += "::" + each;
  return text;
}

std::string within(const namespace_path& path, std::string_view text) {
  std::string opening = fmt::format("namespace {} {{ ", root.substr(2));
  for (const std::string& each : path)
    opening += fmt::format("{}namespace {} {{ ", each == unnamed_namespace ? "inline " : "", each);
  return fmt::format("{}{}\n{}\n", opening, text, std::string(path.size() + 1, '}'));
}

// A name that begins with `::` is looked up where the host's global names are.
std::string in_cpp(std::string_view text, const definition& from) {
  std::string result;
  std::string_view before;
  for (const token& each : tokens_of(text)) {
    const bool follows_a_scope =
        (is_name(before) && !is_keyword(before)) || (before == ">" && !result.ends_with(' '));
    if (each.text == "::" && !follows_a_scope) result.append(" ").append(root);
    result += each.text;
    if (each.kind != token::sort::blank) before = each.text;
  }
  return with_the_hosts_types(result, from);
}

class cpp_writer {
 public:
  cpp_writer(const reach& needed, bool is_generated) : needed_(&needed), is_generated_(is_generated) {
    // The accessors need a window's strides, which are bound constants.
    for (const std::string_view name : {"yoke_stride_0", "yoke_stride_1", "yoke_stride_2"}) {
      const auto found = std::ranges::find(needed.all(), name, &reached_definition::name);
      text_ += fmt::format("constexpr int {} = {};\n", name,
                           found != needed.all().end() ? found->defined.integer : 0);
    }
    text_ += accessors_text;
    write_guards();
    for (const reached_definition& each : needed.all()) {
      write_definition(each);
      for (const declared_name& own : each.declares) make_visible(own.space);
    }
  }

  [[nodiscard]] std::string around(std::string_view kernel_text, word_span words) {
    std::string names;
    for (const reached_definition& each : needed_->all()) {
      if (each.is_bound) {
        names += is_generated_ && !each.defined.call.empty()
                     ? adapter_of(each)
                     : fmt::format("using {}::yoke_bound::{};\n", qualifier_of(each.space), each.name);
      } else if (!each.name.empty() && contains(words, each.name) && !is_bound(each.name) &&
                 needed_->declaring(each.name).size() == 1) {
        names += fmt::format("using {}::{};\n", qualifier_of(each.space), each.name);
      }
    }
    return fmt::format(
        "{}namespace {}yoke_library {{ YOKE_DETAIL_USE_NAMED_MATHS namespace std = ::yoke_std; namespace "
        "yoke_kernel {{\n{}{}\n}} }}\n",
        text_, is_generated_ ? "" : "yoke_used::", names, in_cpp(kernel_text, {}));
  }

 private:
  [[nodiscard]] bool is_bound(std::string_view name) const {
    return std::ranges::any_of(
        needed_->all(), [&](const reached_definition& each) { return each.is_bound && each.name == name; });
  }

  void write_guards() {
    std::set<std::string_view> guarded;
    for (const reached_definition& each : needed_->all()) {
      for (std::size_t at = 0; at < each.words.size(); ++at) {
        const std::string& word = each.words[at];
        if (!is_name(word) || is_keyword(word) || word.starts_with("__") || word.starts_with("YOKE_") ||
            word == "printf")
          continue;
        const std::size_t meanings = needed_->namespaces_with(word).size();
        if (meanings > 1 || (meanings == 0 && word_at(each.words, at + 1) == "(")) guarded.insert(word);
      }
    }
    text_ += "namespace yoke_used::yoke_guard {\n";
    for (const std::string_view each : guarded)
      text_ += fmt::format("void {}(::only_what_YOKE_CODE_declares_is_portable) = delete;\n", each);
    text_ += "}\n";
    make_visible({"yoke"});
  }

  void make_visible(namespace_path path) {
    for (; visible_.insert(path).second; path.pop_back()) {
      text_ += fmt::format("namespace yoke_used {{ using namespace {}; }}\n", qualifier_of(path));
      if (path.empty()) break;
    }
  }

  // An alias in the global namespace, from where the compiler has printed the type.
  std::string name_of(const type_spelling& type, const definition& from) {
    const std::string alias = fmt::format("yoke_alias_{}", aliases_++);
    text_ += within({}, fmt::format("using {} = {};", alias, in_cpp(as_devices_name(type.in_cpp), from)));
    return fmt::format("{}::{}", root, alias);
  }

  // Where the host's compiler has found the types, they take the place of names that only it may know.
  std::string lambda_of(const definition& function) {
    const lambda_text text(function);
    if (function.signature.empty()) {
      std::string whole(function.text);
      std::string captures;
      for (const std::string& each : words_in(function.captures))
        captures += is_name(each) ? ", const auto& " + each : "";
      return "[]" + in_cpp(whole.insert(text.end_of_parameters, captures), function);
    }
    std::vector<std::string> declared;
    declared.reserve(text.parameters.size());
    for (const lambda_parameter& each : text.parameters) {
      declared.push_back(fmt::format("{} {} {}", name_of(function.signature[declared.size() + 1], function),
                                     each.name, in_cpp(each.default_value, function)));
    }
    return fmt::format("[]({}) -> {} {}", fmt::join(declared, ", "), name_of(function.signature[0], function),
                       in_cpp(text.body, function));
  }

  // The text and its entry are in a namespace of their own, and a lambda passes the arguments on.
  std::string caller_of(const reached_definition& unit) {
    std::string last;
    for (const declared_name& each : names_declared_in(unit.words)) {
      if (each.is_function && each.name != "operator")
        last = fmt::format("{}{}{}", fmt::join(each.space, "::"), each.space.empty() ? "" : "::", each.name);
    }
    text_ += within({"yoke_in_" + unit.name},
                    fmt::format("YOKE_DETAIL_USE_MATHS; namespace yoke_code {{{}{}\n}}",
                                line_mark_of(unit.defined), in_cpp(unit.defined.text, unit.defined)));
    return fmt::format("[](auto... yoke_given) {{ return yoke_in_{}::yoke_code::{}(yoke_given...); }}",
                       unit.name, last);
  }

  void write_definition(const reached_definition& own) {
    const definition& defined = own.defined;
    const std::string mark = line_mark_of(defined);
    std::string text;
    switch (defined.kind) {
      case definition::form::function:
      case definition::form::unit:
        text = fmt::format(
            "namespace yoke_around_{0} {{ YOKE_DETAIL_USE_MATHS;{1}constexpr auto yoke_lambda = {2}; }}\n"
            "constexpr auto {3} = yoke_around_{0}::yoke_lambda;",
            aliases_++, mark, defined.kind == definition::form::unit ? caller_of(own) : lambda_of(defined),
            own.name);
        break;
      case definition::form::structure:
        text = fmt::format(
            "{0}struct {1} {{ {2} }};{0}static_assert(sizeof({1}) == {3}, \"it has another size on the "
            "host\");",
            mark, own.name, in_cpp(defined.text, defined), defined.size);
        break;
      case definition::form::constant:
        text = fmt::format("constexpr {} {} = {};", type_name(defined.type), own.name, literal_of(defined));
        break;
      case definition::form::code:
        text = fmt::format(
            "inline namespace yoke_shell {{ namespace yoke_scope {{ YOKE_DETAIL_USE_MATHS; namespace "
            "yoke_code {{{}{} }} }}\n"
            "using namespace yoke_scope::yoke_code; }}",
            mark, in_cpp(defined.text, defined));
        break;
      case definition::form::type: return;
    }
    text_ += within(own.space, own.is_bound ? fmt::format("namespace yoke_bound {{ {} }}", text) : text);
  }

  // What a generated kernel has for a type, or for a function.
  std::string adapter_of(const reached_definition& own) {
    const std::span<const type_spelling> types = own.defined.call;
    const std::string first = name_of(types[0], own.defined);
    if (own.defined.kind == definition::form::type) {
      return fmt::format(
          "typedef yoke_words<{0}, {1}> {2};\nstatic_assert(sizeof({3}) == {0}, \"it has another size on the "
          "host\");\n",
          types[0].size, types[0].alignment, own.name, first);
    }
    std::vector<std::string> classes;
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    std::string values;
    for (const type_spelling& each : types.subspan(1)) {
      const std::size_t number = passed.size();
      classes.push_back(fmt::format("class Given{}", number));
      declared.push_back(fmt::format("Given{0} yoke_{0}", number));
      passed.push_back(fmt::format("yoke_value_{}", number));
      values += fmt::format("const auto {} = yoke_from_words<{}>(yoke_{}); ", passed.back(),
                            name_of(each, own.defined), number);
    }
    return fmt::format(
        "template <{}> YOKE_FUNCTION auto {}({}) {{ {}{}const {} yoke_result({}::yoke_bound::{}({})); "
        "return yoke_to_words(yoke_result); }}\n",
        fmt::join(classes, ", "), own.name, fmt::join(declared, ", "), values, line_mark_of(own.defined),
        first, qualifier_of(own.space), own.name, fmt::join(passed, ", "));
  }

  const reach* needed_;
  bool is_generated_;
  std::string text_;
  std::set<namespace_path> visible_;
  std::size_t aliases_ = 0;
};

}  // namespace

std::string write_in_cpp(const reach& needed, std::string_view kernel_text, word_span words,
                         bool is_generated) {
  return cpp_writer(needed, is_generated).around(kernel_text, words);
}

}  // namespace yoke::detail
