// Reading a kernel's parameter list, and holding arguments against it.
#include "portable/parameters.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <string>

#include <fmt/format.h>

#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>

#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

struct number_word {
  std::string_view word;
  std::size_t size;
  argument_kind kind = argument_kind::integer;
};

// In `long int` or `unsigned char`, the word that comes first here decides.
constexpr auto number_words = std::to_array<number_word>({{"double", 8, argument_kind::real},
                                                          {"float", 4, argument_kind::real},
                                                          {"char", 1},
                                                          {"uchar", 1},
                                                          {"int8_t", 1},
                                                          {"uint8_t", 1},
                                                          {"short", 2},
                                                          {"ushort", 2},
                                                          {"int16_t", 2},
                                                          {"uint16_t", 2},
                                                          {"long", 8},
                                                          {"ulong", 8},
                                                          {"int64_t", 8},
                                                          {"uint64_t", 8},
                                                          {"size_t", 8},
                                                          {"int", 4},
                                                          {"uint", 4},
                                                          {"int32_t", 4},
                                                          {"uint32_t", 4},
                                                          {"unsigned", 4}});

kernel_parameter declared_by(std::span<const token> declaration) {
  const auto has = [&](std::string_view word) {
    return std::ranges::count(declaration, word, &token::text) != 0;
  };
  const auto has_vector_of = [&](std::string_view word) {
    return std::ranges::any_of(std::array{"2", "3", "4", "8", "16"},
                               [&](const char* width) { return has(std::string(word) + width); });
  };
  const auto before_star =
      std::ranges::subrange(declaration.begin(), std::ranges::find(declaration, "*", &token::text));
  const auto is_const = [](const token& each) {
    return each.text == "const" || each.text == "constant" || each.text == "__constant";
  };
  kernel_parameter found{
      .is_local = has("__local") || has("YOKE_LOCAL"),
      .is_const = std::ranges::any_of(before_star, is_const),
      .is_table = std::ranges::count(declaration, "*", &token::text) + (has("[") ? 1 : 0) > 1};
  const auto* number = std::ranges::find_if(
      number_words, [&](const number_word& each) { return has(each.word) || has_vector_of(each.word); });
  if (number != number_words.end()) {
    found.numbers = {number->kind, number->size};
    if (has(number->word)) found.kind = number->kind;
  }
  if (has("*") || has("[")) found.kind = argument_kind::array;
  return found;
}

std::string name_of(number_type numbers) {
  return fmt::format("{}-bit {}", 8 * numbers.size,
                     numbers.kind == argument_kind::real ? "floating-point numbers" : "integers");
}

// A number where an array belongs would crash the device, and numbers of another type would be misread.
void check_argument(const kernel_parameter& taken, const argument& given, std::string_view entry,
                    std::size_t number) {
  constexpr std::array kinds{"an array", "an integer", "a floating-point number", "a structure"};
  if (taken.kind != argument_kind::other && taken.kind != given.kind) {
    throw argument_error(fmt::format("kernel '{}': argument {} is {}, but its parameter is {}", entry, number,
                                     kinds.at(static_cast<std::size_t>(given.kind)),
                                     kinds.at(static_cast<std::size_t>(taken.kind))));
  }
  if (taken.kind != argument_kind::array || taken.is_table) return;
  if (given.numbers.size != 0 && taken.numbers.size != 0 && given.numbers != taken.numbers) {
    throw argument_error(
        fmt::format("kernel '{}': argument {} holds {}, but its parameter points to {}; to read one as the "
                    "other, cast inside the kernel",
                    entry, number, name_of(given.numbers), name_of(taken.numbers)));
  }
}

}  // namespace

std::vector<kernel_parameter> parameters_in(std::string_view text, std::string_view entry) {
  std::vector<token> tokens = tokens_of(text);
  std::erase_if(tokens, [](const token& each) { return each.kind == token::sort::blank; });
  auto at = std::ranges::search(tokens, std::array<std::string_view, 2>{entry, "("}, {}, &token::text).end();

  std::vector<kernel_parameter> all;
  while (at != tokens.end()) {
    const auto end = std::find_if(at, tokens.end(),
                                  [](const token& each) { return each.text == "," || each.text == ")"; });
    all.push_back(declared_by({at, end}));
    at = end == tokens.end() || end->text == ")" ? tokens.end() : end + 1;
  }
  return all;
}

void check_arguments(std::span<const kernel_parameter> parameters, std::span<const argument> arguments,
                     std::string_view entry, std::atomic_flag& has_warned) {
  for (std::size_t i = 0; parameters.size() == arguments.size() && i < parameters.size(); ++i) {
    const argument& given = arguments[i];
    check_argument(parameters[i], given, entry, i + 1);
    const bool may_be_written = parameters[i].kind == argument_kind::array && !parameters[i].is_const;
    if (may_be_written && given.container != nullptr && given.use == access::read &&
        !has_warned.test_and_set()) {
      log_warning(
          fmt::format("kernel '{}': argument {} is in(), and writing to it would spoil the container; make "
                      "the parameter const, or pass inout()",
                      entry, i + 1));
    }
  }
}

}  // namespace yoke::detail
