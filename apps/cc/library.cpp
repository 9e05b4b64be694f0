// The lists of functions.
#include "cc/library.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>

#include <yoke/core/detail/maths/functions.hpp>

namespace yoke::apps::cc {
namespace {

#define YOKE_QUOTED(name) #name,
// clang-format off
constexpr auto own_of_one = std::to_array<std::string_view>({YOKE_DETAIL_UNARY_MATHS(YOKE_QUOTED)});
constexpr auto own_of_two = std::to_array<std::string_view>({YOKE_DETAIL_BINARY_MATHS(YOKE_QUOTED)});
constexpr auto tests = std::to_array<std::string_view>({YOKE_DETAIL_TESTING_MATHS(YOKE_QUOTED)});
constexpr auto exact = std::to_array<std::string_view>({
    YOKE_DETAIL_EXACT_UNARY_MATHS(YOKE_QUOTED) YOKE_DETAIL_EXACT_BINARY_MATHS(YOKE_QUOTED)
    YOKE_DETAIL_TO_INTEGER_MATHS(YOKE_QUOTED) YOKE_DETAIL_MIXED_MATHS(YOKE_QUOTED) "fma"});
// clang-format on
#undef YOKE_QUOTED

bool lists(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) != 0 ||
         (name.ends_with('f') && std::ranges::count(names, name.substr(0, name.size() - 1)) != 0);
}

bool has_part(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view each) { return name.find(each) != std::string_view::npos; });
}

}  // namespace

bool is_costly_function(std::string_view name) { return lists(own_of_one, name) || lists(own_of_two, name); }

// C has no `rsqrt`, so a function of that name is the user's.
bool is_maths_function(std::string_view name) {
  return is_costly_function(name) || lists(tests, name) || (lists(exact, name) && !name.starts_with("rsqrt"));
}

// C leaves open which zero `fmax` and `fmin` give.
std::string maths_for_the_cores() {
  std::string text;
  for (const auto& [type, suffix] : {std::pair{"double", ""}, std::pair{"float", "f"}}) {
    const auto add_own = [&, type = type, suffix = suffix](std::string_view name,
                                                           std::string_view parameters) {
      text += fmt::format("YOKE_IN_LANES {1} yoke_{0}_{1}({3});\n#define {0}{2} yoke_{0}_{1}\n", name, type,
                          suffix, parameters);
    };
    for (const std::string_view each : own_of_one) add_own(each, type);
    for (const std::string_view each : own_of_two) add_own(each, fmt::format("{0}, {0}", type));
    for (const std::string_view each : exact) {
      text += each == "fmax" || each == "fmin"
                  ? fmt::format(
                        "YOKE_FUNCTION {1} yoke_{0}_{1}({1} x, {1} y) {{ return {3} || x != x ? y : x; }}\n"
                        "#define {0}{2} yoke_{0}_{1}\n",
                        each, type, suffix, each == "fmax" ? "x < y" : "y < x")
                  : fmt::format("#define {0}{1} __builtin_{0}{1}\n", each, suffix);
    }
  }
  for (const std::string_view each : tests)
    text += fmt::format("#define {0}(x) (__builtin_{0}(x) != 0)\n", each);
  return text;
}

std::string_view why_not_on_devices(std::string_view name) {
  if (has_part(name, {"assert"})) return "does input or output if it fails (-DNDEBUG leaves it out)";
  if (has_part(name, {"alloc", "free", "memalign", "strdup", "mmap"})) return "allocates or frees memory";
  if (has_part(name, {"ctype", "toupper", "tolower"})) return "is of <ctype.h>, and depends on the locale";
  if (has_part(name, {"printf", "scanf", "put", "getc", "gets", "getline", "open", "close", "read", "write",
                      "flush", "perror"}))
    return "does input or output";
  if (has_part(name, {"rand", "errno", "time", "clock"})) return "uses changing global state";
  return "devices lack";
}

}  // namespace yoke::apps::cc
