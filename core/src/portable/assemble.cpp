// Telling a text's language, and choosing between the dialect's two forms.
#include "portable/assemble.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "portable/accessor_text.hpp"
#include "portable/in_c.hpp"
#include "portable/in_cpp.hpp"
#include "portable/includes.hpp"
#include "portable/library.hpp"
#include "portable/two_meanings.hpp"

namespace yoke::detail {
namespace {

language language_of(word_span words, const std::string& entry) {
  const auto has = [&](std::string_view word) { return contains(words, word); };
  if (!has(entry))
    throw compile_error(fmt::format("kernel '{}': the text has no kernel of that name", entry));
  if (has("YOKE_KERNEL")) return language::dialect;
  if (has("__global__")) return language::cuda_cpp;
  if (has("address_size") && has("entry")) return language::ptx;
  if (has("__kernel") || has("kernel")) return language::opencl_c;
  throw compile_error(fmt::format(
      "kernel '{}': the text marks no function with YOKE_KERNEL, __kernel, __global__ or .entry", entry));
}

bool takes(const device_info& target, const source_code& source) noexcept {
  return takes_language(target.backend, source.language) &&
         (source.language != language::dialect_in_cpp || target.has_cpp);
}

// A generic function is compiled only where it is called.
std::string text_that_names(const definition& function) {
  std::string text = "YOKE_KERNEL void check_portable(YOKE_GLOBAL char* yoke_bytes) {\n";
  if (function.call.empty()) return text + '}';
  std::vector<std::string> arguments;
  for (std::size_t i = 1; i < function.call.size(); ++i)
    arguments.push_back(fmt::format("*(YOKE_GLOBAL {}*)yoke_bytes", function.call[i].size != 0
                                                                        ? alias_of(function.call[i])
                                                                        : type_name(function.call[i])));
  return fmt::format("{}yoke_checked({});\n}}", text, fmt::join(arguments, ", "));
}

std::vector<binding> bindings_for(const definition& function) {
  std::vector<binding> all{{"yoke_checked", function}};
  for (const char* const each : {"yoke_stride_0", "yoke_stride_1", "yoke_stride_2"})
    all.emplace_back(each, 1);
  for (const type_spelling& each : function.call) {
    if (each.size != 0)
      all.emplace_back(alias_of(each), definition{.kind = definition::form::type,
                                                  .scope = function.caller,
                                                  .call = {&each, 1},
                                                  .caller = function.caller});
  }
  return all;
}

}  // namespace

assembled_kernel::assembled_kernel(std::string_view text, const std::string& entry,
                                   std::span<const binding> bindings, const source_file& scope,
                                   std::optional<accessor_forms> forms) {
  const included_text whole = with_includes(text, entry);
  word_list words = words_in(whole.text);
  source_code source{.language = language_of(words, entry),
                     .entry = entry,
                     .has_unread_includes = whole.has_unread,
                     .is_generated = forms.has_value()};
  // PoCL renames its built-ins by macros, and would do that to a kernel called `step` or `mix`.
  const std::string own_text = fmt::format("#undef {0}\n#line 1 {0:?}\n{1}", entry, whole.text);
  if (!source.is_dialect()) {
    if (!bindings.empty())
      throw argument_error(fmt::format("kernel '{}': only the shared dialect takes bindings", entry));
    source.text = source.language == language::opencl_c ? own_text : whole.text;
    sources_.push_back(std::move(source));
    return;
  }

  source.has_axes = uses_axes(words);
  std::erase(words, entry);
  const reach needed(bindings, words, scope, source.is_generated);
  refuse_hidden_definitions(needed);
  refusal_ = other_meaning_on_devices(needed);
  need_for_cpp_ = need_for_cpp(needed, words, entry);
  for (const reached_definition& each : needed.all()) {
    if (!each.defined.text.empty())
      source.macros[fmt::format("{}:{}", each.defined.file, each.defined.line)] = each.defined.text;
  }
  const accessor_forms accessors = forms.value_or(accessor_forms());
  if (!need_for_cpp_)
    sources_.emplace_back(source).text =
        accessor_prelude(accessors) + write_in_c(needed, own_text, accessors.checks_reads);
  source.language = language::dialect_in_cpp;
  source.text = accessor_prelude(accessors) + write_in_cpp(needed, own_text, words, source.is_generated);

  // A word that a YOKE_CODE declares may be only a variable of the text's own, so C is still worth a try.
  const auto code = std::ranges::find(needed.all(), "", &reached_definition::name);
  if (code != needed.all().end() && !need_for_cpp_)
    need_for_cpp_ = fmt::format("it uses the YOKE_CODE of {}:{}", code->defined.file, code->defined.line);
  sources_.insert(need_for_cpp_ ? sources_.begin() : sources_.end(), std::move(source));
}

assembled_kernel::assembled_kernel(const definition& function)
    : assembled_kernel(text_that_names(function), "check_portable", bindings_for(function), *function.scope,
                       accessor_forms()) {}

const source_code* assembled_kernel::first_for(const device_info& target) const noexcept {
  const auto found =
      std::ranges::find_if(sources_, [&](const source_code& each) { return takes(target, each); });
  return found != sources_.end() && !refusal_ ? &*found : nullptr;
}

void assembled_kernel::compile_for(const device_info& target,
                                   function_ref<void(const source_code&)> compile) const {
  const std::string& entry = preferred().entry;
  if (refusal_) throw compile_error(fmt::format("kernel '{}' is not portable: {}", entry, *refusal_));
  std::string message = fmt::format("kernel '{}' does not compile for {}", entry, target.name);
  for (const source_code& each : sources_) {
    if (!takes(target, each)) continue;
    try {
      compile(with_prelude(each, target.backend));
      return;
    } catch (const compile_error& refusal) {
      if (!each.is_dialect() || each.language == language::dialect_in_cpp) throw;
      message = refusal.what();
    }
  }
  throw compile_error(
      fmt::format("{}\n{}{} takes only the common part of C++ and OpenCL C. Keep to that, with YOKE_DEF and "
                  "YOKE_STRUCT, or use CUDA, "
                  "or install PoCL 3 to 5 with the clang of its LLVM.",
                  message, need_for_cpp_ ? "It needs C++, since " + *need_for_cpp_ + ". " : "", target.name));
}

bool takes_language(backend target, language text) noexcept {
  if (target == backend::host) return false;
  return text == language::dialect || text == language::dialect_in_cpp ||
         (text == language::opencl_c) == (target == backend::opencl);
}

std::string assemble_for_host(const definition& function, std::string_view text) {
  const reach needed(std::array{binding("yoke_function", function)}, {}, *function.scope, true);
  return with_prelude({.language = language::dialect_in_cpp,
                       .text = write_in_cpp(needed, text, {}, true),
                       .is_generated = true},
                      backend::host)
      .text;
}

}  // namespace yoke::detail
