// Caravela's file, through pugixml. Elements' names and types may be in either letter case.
#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <pugixml.hpp>

#include <yoke/core/detail/ascii.hpp>
#include <yoke/core/detail/log.hpp>

#include "flow_model/state.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_same_word(std::string_view one, std::string_view other) {
  return ascii_lower_case(one) == ascii_lower_case(other);
}

// Whatever prefix a namespace has given it.
bool is_called(pugi::xml_node element, std::string_view name) {
  const std::string_view own = element.name();
  return is_same_word(own.substr(own.find(':') + 1), name);
}

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

struct xml_file {
  [[nodiscard]] std::string at(std::ptrdiff_t offset) const {
    if (!has_offsets) return origin;
    return fmt::format("{}: line {}", origin,
                       1 + std::ranges::count(text.substr(0, static_cast<std::size_t>(offset)), '\n'));
  }

  std::string origin;
  std::string_view text;
  bool has_offsets = true;  // pugixml counts in the text that it has made UTF-8
};

// An element that holds a value, or one that is absent.
class field {
 public:
  field(const xml_file& file, pugi::xml_node node) : file_(&file), node_(node) {}

  explicit operator bool() const { return !node_.empty(); }

  [[nodiscard]] std::string about(std::string_view cause) const {
    return fmt::format("{}: {}: {}", file_->at(node_.offset_debug()), node_.name(), cause);
  }
  [[noreturn]] void refuse(std::string_view cause) const { throw file_error(about(cause)); }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const pugi::xml_node each : node_) {
      if (each.type() == pugi::node_element)
        refuse(fmt::format("it holds the element {}, and takes only text; put code between <![CDATA[ and ]]>",
                           each.name()));
      all += each.value();
    }
    return all;
  }

  [[nodiscard]] std::string word() const { return trimmed(text()); }

  [[nodiscard]] std::vector<std::string> list() const {
    std::vector<std::string> words;
    for (const pugi::xml_node each : node_) {  // as .NET saves an array
      if (each.type() == pugi::node_element) words.push_back(field(*file_, each).word());
    }
    if (!words.empty()) return words;
    std::istringstream all(word());
    for (std::string each; std::getline(all, each, ',');) words.push_back(trimmed(each));
    return words;
  }

  template <class T>
  [[nodiscard]] T number(std::string_view written, std::string_view expected) const {
    std::string_view digits = written.substr(written.starts_with('+') ? 1 : 0);
    T value{};
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
    digits = {end, digits.end()};
    if (failure != std::errc() || !(digits.empty() || (std::floating_point<T> && is_same_word(digits, "f"))))
      refuse(fmt::format("{:?} is not {}", written.substr(0, 40), expected));
    return value;
  }

  [[nodiscard]] std::size_t count(std::string_view written) const {
    return number<std::size_t>(written, "a whole number, 0 or more");
  }
  [[nodiscard]] std::size_t count() const { return count(word()); }

  [[nodiscard]] flow_type type(std::string_view written) const {
    std::vector<std::string_view> names;
    while (names.size() < std::variant_size_v<flow_stream>) {
      const auto next = static_cast<flow_type>(names.size());
      if (is_same_word(names.emplace_back(name_of(next)), written)) return next;
    }
    refuse(fmt::format("{:?} is not one of {}", written.substr(0, 40), fmt::join(names, ", ")));
  }

 private:
  const xml_file* file_;
  pugi::xml_node node_;
};

// An element that holds others.
class fields {
 public:
  fields(const xml_file& file, pugi::xml_node node) : file_(&file), node_(node) {}

  std::vector<pugi::xml_node> all(std::string_view name) {
    std::vector<pugi::xml_node> found;
    std::ranges::copy_if(node_, std::back_inserter(found),
                         [&](pugi::xml_node each) { return is_called(each, name); });
    used_.insert(found.begin(), found.end());
    return found;
  }

  field optional(std::string_view name) {
    const std::vector<pugi::xml_node> found = all(name);
    if (found.size() > 1) field(*file_, found[1]).refuse("it is there twice");
    return {*file_, found.empty() ? pugi::xml_node() : found.front()};
  }

  field required(std::string_view name) {
    const field found = optional(name);
    if (!found) field(*file_, node_).refuse(fmt::format("the element {} is missing", name));
    if (found.list().empty()) found.refuse("it is empty");
    return found;
  }

  void warn_of_the_rest() const {
    for (const pugi::xml_node each : node_) {
      if (each.type() == pugi::node_element && !used_.contains(each))
        log_warning(field(*file_, each).about("the element is unknown, and is left out"));
    }
  }

 private:
  const xml_file* file_;
  pugi::xml_node node_;
  std::set<pugi::xml_node> used_;
};

flow_program program_in(fields& owner) {
  flow_program own{owner.required("ShaderProgram").text(),
                   {},
                   owner.required("LangType").word(),
                   owner.optional("RuntimeType").word(),
                   owner.optional("ShaderVersion").word()};
  own.function = (is_kernel(own) ? owner.required("FunctionName") : owner.optional("FunctionName")).word();
  return own;
}

std::vector<flow_constant> constants_in(fields& root) {
  const field number = root.optional("NumConstant");
  const auto listed = [&](std::string_view name) {
    return number && number.count() != 0 ? root.required(name) : root.optional(name);
  };
  const field names = root.optional("ConstNames");
  const field types = listed("ConstTypes");
  const field values = listed("ConstValues");
  const std::vector<std::string> kinds = types.list();
  const std::vector<std::string> words = values.list();
  const std::vector<std::string> given_names = names.list();
  const std::size_t count =
      number || kinds.size() + words.size() != 0 ? root.required("NumConstant").count() : 0;
  if (kinds.size() != count)
    types.refuse(fmt::format("it lists {}, and NumConstant is {}", kinds.size(), count));
  if (!given_names.empty() && given_names.size() != count)
    names.refuse(fmt::format("it lists {}, and NumConstant is {}", given_names.size(), count));

  std::vector<flow_constant> constants;
  auto next = words.begin();
  for (const std::string_view kind : kinds) {
    const std::size_t digits = std::min(kind.find_first_of("0123456789"), kind.size());
    const flow_type type = types.type(kind.substr(0, digits));
    const std::size_t length = digits == kind.size() ? 1 : types.count(kind.substr(digits));
    if (std::cmp_greater(length, words.end() - next))
      values.refuse(fmt::format("{} values are too few for ConstTypes", words.size()));
    const auto read = [&]<class T>(std::vector<T>& own) {
      for (T& each : own) each = values.number<T>(*next++, fmt::format("a number of type {}", name_of(type)));
    };
    const std::string name =
        given_names.empty() ? fmt::format("c{}", constants.size()) : given_names[constants.size()];
    std::visit(read, constants.emplace_back(flow_constant{name, make_flow_stream(type, length)}).values);
  }
  if (next != words.end())
    log_warning(
        values.about(fmt::format("ConstTypes takes only {} of its {} values; the extra ones are left out",
                                 next - words.begin(), words.size())));
  return constants;
}

// Beyond `Dimension`, the numbers are only 0 or 1 for padding.
std::vector<std::size_t> sizes_in(const field& sizes, std::size_t dimensions) {
  std::vector<std::size_t> all;
  for (const std::string& each : sizes.list()) all.push_back(sizes.count(each));
  if (all.size() < dimensions ||
      std::ranges::any_of(all | std::views::drop(dimensions), [](std::size_t own) { return own > 1; }))
    sizes.refuse(fmt::format("{:?} does not suit a Dimension of {}",
                             fmt::to_string(fmt::join(all, ",")).substr(0, 40), dimensions));
  all.resize(dimensions);
  return all;
}

// A shader has no work-items, so a model with no kernel may leave them out, empty or 0.
void read_grid(fields& root, flow_description& model) {
  if (!has_kernel(model)) {
    bool has_grid = true;
    for (const char* name : {"Dimension", "Threads", "Blocks"}) {
      const std::vector<std::string> numbers = root.optional(name).list();
      has_grid = has_grid && !numbers.empty() && numbers.front() != "0";
    }
    if (!has_grid) return;
  }
  const field dimension = root.required("Dimension");
  if (dimension.count() == 0 || dimension.count() > 3) dimension.refuse("it must be 1, 2 or 3");
  model.threads = sizes_in(root.required("Threads"), dimension.count());
  model.blocks = sizes_in(root.required("Blocks"), dimension.count());
}

// After an error, pugixml has the elements that came before it.
std::string place_of_the_end(const pugi::xml_document& document) {
  pugi::xml_node last = document.document_element();
  for (const pugi::xml_node each : document.document_element()) {
    if (each.type() == pugi::node_element) last = each;
  }
  return last.empty() ? "" : fmt::format(" in or after {}", last.name());
}

}  // namespace

flow_description read_flow_xml(std::string_view xml, const std::string& origin) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_ws_pcdata);
  const xml_file file{origin, xml, parsed.encoding == pugi::encoding_utf8};
  if (!parsed) {
    throw file_error(fmt::format(
        "{}: this is not well-formed XML{}: {}; code with < or & goes between <![CDATA[ and ]]>",
        file.at(parsed.offset), file.has_offsets ? "" : place_of_the_end(document), parsed.description()));
  }
  for (const pugi::xml_node each : document) {
    if (each.type() != pugi::node_element) continue;
    if (each != document.document_element())
      field(file, each).refuse("a file holds one model, under one root");
    if (!is_called(each, "FlowModelInfo")) field(file, each).refuse("a flow-model's root is FlowModelInfo");
  }

  fields root(file, document.document_element());
  const field type = root.required("DataType");
  flow_description model{root.required("NumData").count(), type.type(type.word()),
                         root.required("NumInput").count(), root.required("NumOutput").count()};
  const std::vector<pugi::xml_node> further = root.all("Program");
  if (further.empty() || root.optional("ShaderProgram") || root.optional("FunctionName"))
    model.programs.push_back(program_in(root));
  for (const pugi::xml_node each : further) {
    fields own(file, each);
    model.programs.push_back(program_in(own));
    own.warn_of_the_rest();
  }
  check_languages(model.programs);
  model.constants = constants_in(root);

  read_grid(root, model);
  root.warn_of_the_rest();
  return model;
}

std::string write_flow_xml(const flow_description& model) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("FlowModelInfo");
  const auto add = [](pugi::xml_node owner, const char* name, const auto& value) {
    owner.append_child(name).text().set(fmt::format("{}", value).c_str());
  };
  add(root, "NumData", model.size);
  add(root, "DataType", name_of(model.type));
  add(root, "NumInput", model.inputs);
  add(root, "NumOutput", model.outputs);
  for (const flow_program& each : model.programs) {
    pugi::xml_node owner = &each == model.programs.data() ? root : root.append_child("Program");
    owner.append_child("ShaderProgram").append_child(pugi::node_cdata).set_value(each.text.c_str());
    add(owner, "FunctionName", each.function);
    add(owner, "LangType", each.language);
    add(owner, "RuntimeType", each.runtime);
    add(owner, "ShaderVersion", each.version);
  }

  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<std::string> values;
  for (const flow_constant& each : model.constants) {
    const flow_input own = view_of(each.values);
    names.push_back(each.name);
    types.push_back(
        fmt::format("{}{}", name_of(own.type), own.length == 1 ? "" : std::to_string(own.length)));
    values.push_back(
        std::visit([](const auto& all) { return fmt::format("{}", fmt::join(all, ",")); }, each.values));
  }
  add(root, "NumConstant", names.size());
  for (const auto& [name, list] :
       {std::pair{"ConstNames", &names}, {"ConstTypes", &types}, {"ConstValues", &values}})
    add(root, name, fmt::to_string(fmt::join(*list, ",")));
  if (!model.threads.empty()) {
    add(root, "Dimension", model.threads.size());
    for (auto [name, sizes] : {std::pair{"Threads", model.threads}, {"Blocks", model.blocks}}) {
      sizes.resize(3, 1);
      add(root, name, fmt::to_string(fmt::join(sizes, ",")));
    }
  }

  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace yoke::detail
