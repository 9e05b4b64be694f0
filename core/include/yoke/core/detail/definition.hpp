// What the portable macros record: a definition's text, and what only its C++ types can tell a device.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <yoke/core/detail/abi.hpp>
#include <yoke/core/detail/immovable.hpp>

namespace yoke::detail {

template <class T>
concept device_number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t);

/// A number's type, as far as devices tell types apart.
struct scalar_type {
  enum class family : std::uint8_t { boolean, signed_integer, unsigned_integer, floating };
  family kind = family::signed_integer;
  std::size_t bytes = 0;
};

template <device_number T>
constexpr scalar_type scalar_type_of{std::same_as<T, bool>    ? scalar_type::family::boolean
                                     : std::floating_point<T> ? scalar_type::family::floating
                                     : std::is_signed_v<T>    ? scalar_type::family::signed_integer
                                                              : scalar_type::family::unsigned_integer,
                                     sizeof(T)};

[[nodiscard]] std::string type_name(scalar_type type);

/// A type in device text. OpenCL C spells it as a number, as a `YOKE_STRUCT`'s name in `before`, or as
/// another type between `before` and `after`; it has no name for any other.
struct type_spelling {
  scalar_type number{};
  std::string_view before{};
  const type_spelling* inner = nullptr;
  std::string_view after{};

  std::string_view in_cpp{};  ///< As the host's compiler prints it, with `const` and `&`.
  std::size_t size = 0;       ///< 0 unless it is a class or an enumeration that devices hold.
  std::size_t alignment = 0;
};

/// Empty if only C++ has it.
[[nodiscard]] std::string type_name(const type_spelling& type);

/// The name by which generated kernels know a type that has a `size`, in either language.
[[nodiscard]] std::string alias_of(const type_spelling& type);

class source_file;

struct definition {
  enum class form : std::uint8_t {
    function,   ///< A lambda's parameters and body.
    structure,  ///< A `YOKE_STRUCT`'s members.
    constant,
    code,  ///< The declarations of a `YOKE_CODE`.
    unit,  ///< Those of a `yoke::function`, of which the last function is called.
    type,  ///< No text. It gives a generated kernel the one type in `call`.
  };

  form kind = form::function;
  std::string_view text{};
  std::string_view file{};
  int line = 0;
  const source_file* scope = nullptr;  ///< Where the names in `text` are looked up.
  int order = 0;                       ///< Its place in that.
  std::string_view context{};  ///< The name of a function in its namespace, as the compiler prints it.
  bool has_signed_char = true;
  std::string_view captures{};  ///< A closure's list of names, which become its last parameters.

  /// A function's result type, then its parameters'; empty if it is generic. `call` is the same for the
  /// result that a generated kernel wants and the arguments that it gives.
  std::span<const type_spelling> signature{};
  std::span<const type_spelling> call{};
  const source_file* caller = nullptr;  ///< Where those of `call` are looked up.

  std::size_t size = 0;  ///< A structure's bytes on the host.
  std::size_t tail = 0;  ///< How many of those are padding after its last member.
  scalar_type type{};    ///< A constant's type, and its value in one of the two.
  std::uint64_t integer = 0;
  double real = 0;
};

template <device_number T>
constexpr definition constant_of(T value, definition result = {}) {
  result.kind = definition::form::constant;
  result.type = scalar_type_of<T>;
  if constexpr (std::floating_point<T>) {
    result.real = value;
  } else {
    result.integer = static_cast<std::uint64_t>(+value);
  }
  return result;
}

/// The definitions that one translation unit has seen.
class source_file {
 public:
  /// Links itself in. The macros give it an early `init_priority`, so static initialisers can use kernels.
  struct entry : immovable {
    /// `given` must never be destroyed. A `YOKE_CODE` has no name.
    entry(source_file& file, std::string_view own_name, const definition* given) noexcept;

    std::string_view name;
    const definition* defined;
    const entry* next;
  };

  /// The last that was defined.
  [[nodiscard]] const entry* first() const noexcept { return first_; }

 private:
  const entry* first_ = nullptr;
};

// One for each translation unit.
// NOLINTNEXTLINE(*-avoid-non-const-global-variables)
[[maybe_unused]] static constinit source_file this_source_file;

/// Whether a definition of that name would take the place of a function that kernels or the macros rely on.
consteval bool is_dialects_name(std::string_view name) {
  constexpr std::string_view taken =
      " global_id global_size local_id group_id group_size group_count group_barrier min max "
      "acos asin atan cos erf erfc exp exp2 log log2 pow rsqrt sin tan tanh ";
  for (std::size_t at = taken.find(name); at != std::string_view::npos; at = taken.find(name, at + 1)) {
    if (taken[at - 1] == ' ' && taken[at + name.size()] == ' ') return true;
  }
  return false;
}

}  // namespace yoke::detail
