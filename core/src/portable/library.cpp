// Choosing the parts, since each costs every compilation its time.
#include "portable/library.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <set>

#include <fmt/format.h>

#include <yoke/core/detail/maths/functions.hpp>

#include "portable/outline.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view shared_prelude =
#include "prelude.cl.inc"
    ;
constexpr std::string_view cuda_prelude =
#include "prelude_cuda.cl.inc"
    ;
constexpr std::string_view opencl_prelude =
#include "prelude_opencl.cl.inc"
    ;
constexpr std::string_view cpp_prelude =
#include "prelude_cpp.cl.inc"
    ;
constexpr std::string_view constants_text =
#include "constants.cl.inc"
    ;
constexpr std::string_view group_text =
#include "group.cl.inc"
    ;
constexpr std::string_view work_items_text =
#include "work_items.cl.inc"
    ;
constexpr std::string_view atomics_text =
#include "atomics.cl.inc"
    ;
constexpr std::string_view vectors_text =
#include "vectors.cl.inc"
    ;
constexpr std::string_view subgroups_text =
#include "subgroups.cl.inc"
    ;
constexpr std::string_view exact_maths_text =
#include "exact_maths.cl.inc"
    ;
constexpr std::string_view fast_maths_text =
#include "fast_maths.cl.inc"
    ;
constexpr std::string_view standard_text =
#include "standard.cl.inc"
    ;
constexpr std::string_view standard_bits_text =
#include "standard_bits.cl.inc"
    ;
constexpr std::string_view standard_containers_text =
#include "standard_containers.cl.inc"
    ;
constexpr std::string_view standard_complex_text =
#include "standard_complex.cl.inc"
    ;
constexpr std::string_view complex_functions_text =
#include "complex.cl.inc"
    ;
// clang-format off
constexpr std::string_view maths_of_one_width =
#include "arithmetic.cl.inc"
#include "coefficients.cl.inc"
#include "exponentials.cl.inc"
#include "trigonometry.cl.inc"
#include "special.cl.inc"
    ;
// clang-format on

// How a function's arguments become those of its `yoke_` form, for a type and for `float`.
struct function_kind {
  std::string_view parameters;
  std::string_view arguments;
  std::string_view as_floats;
  std::string_view template_head;
  std::string_view typed_parameters;
};

constexpr function_kind unary{"x", "yoke_promoted(x)", "(float)(x)", "class X", "X x"};
constexpr function_kind binary{"x, y", "YOKE_DETAIL_WITH(x, y, 0.f), YOKE_DETAIL_WITH(y, x, 0.f)",
                               "(float)(x), (float)(y)", "class X, class Y", "X x, Y y"};
constexpr function_kind mixed{"x, y", "yoke_promoted(x), y", "(float)(x), y", "class X, class Y", "X x, Y y"};
constexpr function_kind ternary{
    "x, y, z", "YOKE_DETAIL_WITH(x, y, z), YOKE_DETAIL_WITH(y, x, z), YOKE_DETAIL_WITH(z, x, y)",
    "(float)(x), (float)(y), (float)(z)", "class X, class Y, class Z", "X x, Y y, Z z"};

struct library_function {
  std::string_view name;
  const function_kind* kind;
  bool is_exact;
};

#define YOKE_UNARY(name) {#name, &unary, false},
#define YOKE_BINARY(name) {#name, &binary, false},
#define YOKE_EXACT_UNARY(name) {#name, &unary, true},
#define YOKE_EXACT_BINARY(name) {#name, &binary, true},
#define YOKE_MIXED(name) {#name, &mixed, true},
#define YOKE_NAME(name) #name,

// clang-format off
constexpr auto library_functions = std::to_array<library_function>({
    YOKE_DETAIL_UNARY_MATHS(YOKE_UNARY) YOKE_DETAIL_BINARY_MATHS(YOKE_BINARY)
    YOKE_DETAIL_EXACT_UNARY_MATHS(YOKE_EXACT_UNARY) YOKE_DETAIL_EXACT_BINARY_MATHS(YOKE_EXACT_BINARY)
    YOKE_DETAIL_TO_INTEGER_MATHS(YOKE_EXACT_UNARY) YOKE_DETAIL_TESTING_MATHS(YOKE_EXACT_UNARY)
    YOKE_DETAIL_MIXED_MATHS(YOKE_MIXED) {"fma", &ternary, true}});
// clang-format on

const library_function* function_named(std::string_view word) {
  const auto* const found = std::ranges::find_if(library_functions, [&](const library_function& each) {
    return word == each.name || (word.ends_with('f') && word.substr(0, word.size() - 1) == each.name);
  });
  return found != library_functions.end() ? found : nullptr;
}

class prelude_writer {
 public:
  prelude_writer(const source_code& source, backend target)
      : words_(words_in(source.text)), is_cpp_(source.language == language::dialect_in_cpp) {
    if (is_cpp_) text_ += "#define YOKE_DETAIL_IN_CPP\n";
    if (source.has_axes) text_ += "#define YOKE_DETAIL_HAS_AXES\n";
    if (target == backend::cuda || is_cpp_) text_ += constants_text;
    text_ += target == backend::cuda ? cuda_prelude : is_cpp_ ? cpp_prelude : opencl_prelude;
    text_ += shared_prelude;
    if (target != backend::host) text_.append(work_items_text).append(group_text);
    if (!source.is_generated) add_for_kernels();
    has_complex_ = is_cpp_ && contains(words_, "complex");
    if (has_complex_ || contains(words_, "polar"))
      words_.insert(words_.end(), {"atan2", "copysign", "cos", "exp", "fabs", "hypot", "log", "sin", "sqrt"});
    add_maths();
    if (is_cpp_) add_standard_library();
  }

  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  [[nodiscard]] bool has_word_that_begins(std::initializer_list<std::string_view> beginnings) const {
    return std::ranges::any_of(words_, [&](const std::string& word) {
      return std::ranges::any_of(beginnings, [&](std::string_view each) { return word.starts_with(each); });
    });
  }

  void add_for_kernels() {
    if (has_word_that_begins({"atomic_"})) text_ += atomics_text;
    if (has_word_that_begins({"subgroup_"})) text_ += subgroups_text;
    const auto is_a_vector = [](std::string_view word) {
      if (word.starts_with("make_")) word.remove_prefix(word.find('_') + 1);
      return (word.ends_with('2') || word.ends_with('4')) &&
             is_one_of(word.substr(0, word.size() - 1), {"float", "double", "int", "uint"});
    };
    if (std::ranges::any_of(words_, is_a_vector)) text_ += vectors_text;
  }

  void add_maths() {
    std::set<const library_function*> named;
    bool has_fast = false;
    for (std::string_view word : words_) {
      constexpr std::string_view fast = "yoke_fast_";
      has_fast = has_fast || word.starts_with(fast) || (is_cpp_ && word == "fast");
      if (word.starts_with(fast)) word.remove_prefix(fast.size());
      if (const library_function* const found = is_name(word) ? function_named(word) : nullptr)
        named.insert(found);
    }
    if (!named.empty() || has_fast) text_ += exact_maths_text;
    if (has_fast || !std::ranges::all_of(named, &library_function::is_exact)) {
      text_ += fmt::format(
          "#define YOKE_WIDTH 32\n{0}#undef YOKE_WIDTH\n"
          "#ifdef YOKE_DETAIL_HAS_DOUBLE\n#define YOKE_WIDTH 64\n{0}#endif\n",
          maths_of_one_width);
    }
    if (has_fast) text_ += fast_maths_text;
    std::string declarations;
    for (const library_function* const each : named) {
      const function_kind& kind = *each->kind;
      if (is_cpp_) {
        text_ += fmt::format(
            "namespace yoke_maths {{\n"
            "template <{1}> YOKE_FUNCTION auto {0}({2}) -> decltype(yoke_{0}({3})) {{ return yoke_{0}({3}); "
            "}}\n"
            "template <{1}> YOKE_FUNCTION auto {0}f({2}) {{ return yoke_{0}({4}); }}\n}}\n",
            each->name, kind.template_head, kind.typed_parameters, kind.arguments, kind.as_floats);
        declarations += fmt::format("using ::yoke_maths::{0}; using ::yoke_maths::{0}f; ", each->name);
      } else {
        text_ += fmt::format(
            "#undef {0}\n#define {0}({1}) yoke_{0}({2})\n#undef {0}f\n#define {0}f({1}) yoke_{0}({3})\n",
            each->name, kind.parameters, kind.arguments, kind.as_floats);
      }
    }
    if (is_cpp_) text_ += fmt::format("#define YOKE_DETAIL_USE_NAMED_MATHS {}\n", declarations);
  }

  void add_standard_library() {
    text_ += standard_text;
    text_ += standard_containers_text;
    // libstdc++ changed this type in version 13.
    text_ += fmt::format("#define YOKE_DETAIL_WIDTH_OF(T) {}\n",
                         std::same_as<decltype(std::bit_width(0U)), int> ? "int" : "T");
    if (has_word_that_begins({"bit_", "count", "has_single_bit", "popcount", "rot"}))
      text_ += standard_bits_text;
    if (has_complex_ || contains(words_, "polar")) {
      text_ += fmt::format("{}namespace yoke_std {{\n{}}}\n", standard_complex_text, complex_functions_text);
    }
  }

  word_list words_;
  bool is_cpp_;
  bool has_complex_ = false;
  std::string text_;
};

}  // namespace

bool is_library_function(std::string_view word) noexcept {
  return function_named(word) != nullptr || is_one_of(word, {YOKE_DETAIL_ORDERING_MATHS(YOKE_NAME)});
}

bool is_fast_function(std::string_view word) noexcept {
  return is_one_of(word, {YOKE_DETAIL_FAST_MATHS(YOKE_NAME)});
}

bool is_inexact_function(std::string_view word) noexcept {
  const library_function* const found = function_named(word);
  return found != nullptr && !found->is_exact;
}

bool widens_integers(std::string_view word) noexcept {
  const library_function* const found = function_named(word);
  return found != nullptr && found->name == word && found->kind != &mixed;
}

bool uses_axes(word_span words) noexcept {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_one_of(words[at],
                  {"global_id", "global_size", "local_id", "group_id", "group_size", "group_count"}) &&
        word_at(words, at + 1) == "(" && word_at(words, at + 2) != ")")
      return true;
  }
  return false;
}

source_code with_prelude(source_code source, backend target) {
  if (source.is_dialect()) source.text = prelude_writer(source, target).text() + source.text;
  return source;
}

}  // namespace yoke::detail

#undef YOKE_BINARY
#undef YOKE_EXACT_BINARY
#undef YOKE_EXACT_UNARY
#undef YOKE_MIXED
#undef YOKE_NAME
#undef YOKE_UNARY
