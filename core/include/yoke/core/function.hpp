// `function`: a portable function whose text is known only at run time.
#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include <yoke/core/portable.hpp>

namespace yoke {
namespace detail {

/// What the host's compiler has made of a text. It is never destroyed.
struct compiled_text {
  definition defined;
  void (*call)(void* result, const void* const* arguments) = nullptr;
};

/// The same one for the same text, signature and place. Throws `compile_error`.
[[nodiscard]] const compiled_text& compile_text(std::string_view text, std::span<const type_spelling> types,
                                                const source_file& scope);

/// How compiled text reads an `array` or `neighbours`, as core/src/kernels/accessors.cl has it.
struct foreign_accessor {
  const void* own;
  const void* (*read)(const void* own, const std::int64_t* place, bool is_checked);
};

template <portable_value T>
T passed_to_text(const T& value) {
  return value;
}

template <class T>
foreign_accessor passed_to_text(const array<T>& values) {
  return {&values, [](const void* own, const std::int64_t* place, bool is_checked) -> const void* {
            const auto& all = *static_cast<const array<T>*>(own);
            return is_checked ? &all[place[0]] : &all.unchecked(place[0]);
          }};
}

template <class T>
foreign_accessor passed_to_text(const neighbours<T>& values) {
  return {&values, [](const void* own, const std::int64_t* place, bool is_checked) -> const void* {
            const auto& all = *static_cast<const neighbours<T>*>(own);
            const auto at = [&](int slot) { return static_cast<int>(place[slot]); };
            return is_checked ? &all(at(0), at(1), at(2), at(3)) : &all.unchecked(at(0), at(1), at(2), at(3));
          }};
}

template <class T>
concept text_parameter = portable_value<T> || is_whole_array<T> || is_neighbours<T>;

}  // namespace detail

/// @cond detail
template <class Signature>
class function;
/// @endcond

/// A portable function from a text: `function<float(float)>("float f(float x) { return 2 * x; }")`. The text
/// is as in `YOKE_CODE`, and its last function is the one that is called. Copies are cheap.
template <detail::portable_value Result, class... Parameters>
  requires(detail::text_parameter<std::remove_cvref_t<Parameters>> && ...)
class function<Result(Parameters...)> {
 public:
  /// Compiles the text for the cores, with the `c++` or `clang++` on the path, or throws `compile_error`. As
  /// a kernel's, it may use the portable definitions of the calling source file. It runs with the program's
  /// rights, so take it only from those whom you trust.
  explicit function(std::string_view text, const detail::source_file& caller = detail::this_source_file)
      : compiled_(&detail::compile_text(
            text, detail::spellings_of<Result, std::remove_cvref_t<Parameters>...>, caller)) {}

  /// Calls it on the host.
  Result operator()(const std::remove_cvref_t<Parameters>&... arguments) const {
    return [&](const auto&... passed) {
      alignas(Result) std::array<std::byte, sizeof(Result)> result;
      compiled_->call(result.data(),
                      std::array<const void*, sizeof...(passed)>{std::addressof(passed)...}.data());
      return *std::launder(reinterpret_cast<const Result*>(result.data()));
    }(detail::passed_to_text(arguments)...);
  }

  /// @cond detail
  static constexpr bool is_made_at_run_time = true;
  [[nodiscard]] const detail::definition& definition() const noexcept { return compiled_->defined; }
  /// @endcond

 private:
  const detail::compiled_text* compiled_;
};

}  // namespace yoke
