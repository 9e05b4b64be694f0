// What Yoke must read for itself in portable text: its words, and the names that it declares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/words.hpp"

namespace yoke::detail {

/// Its tokens, with no blanks.
[[nodiscard]] word_list words_in(std::string_view text);

/// Of C++, and so never a user's name.
[[nodiscard]] bool is_keyword(std::string_view word) noexcept;

/// Of C++'s numbers, or one of <cstdint>'s.
[[nodiscard]] bool is_number_type(std::string_view word) noexcept;

/// The `>` that closes the `<` at `index`; the size if there is none.
[[nodiscard]] std::size_t closing_angle(word_span words, std::size_t index) noexcept;

/// Namespaces, from the outermost. An unnamed one is `unnamed_namespace`.
using namespace_path = std::vector<std::string>;
constexpr std::string_view unnamed_namespace = "yoke_unnamed";

/// From a name as the compiler prints it. The path may end with a class, which does no harm.
[[nodiscard]] namespace_path namespace_around(std::string_view function);

/// The printed name, with unnamed namespaces as they are in a path, and without those that hide in others.
[[nodiscard]] std::string as_devices_name(std::string_view printed);

struct declared_name {
  std::string name;
  namespace_path space{};  ///< Within the text.
  bool is_function = false;
  bool takes_a_number = false;  ///< As its first parameter.
  bool is_mutable = false;      ///< A variable that is not constant.
};

/// Those at namespace scope, in order. An operator is called `operator`.
[[nodiscard]] std::vector<declared_name> names_declared_in(word_span words);

}  // namespace yoke::detail
