// Functions, types and constants that are written once and mean the same on the host, CUDA and OpenCL.
// docs/portable.md says what their text may hold.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <yoke/core/accessors.hpp>
#include <yoke/core/detail/contraction.hpp>
#include <yoke/core/detail/definition.hpp>
#include <yoke/core/detail/maths.hpp>
#include <yoke/core/detail/spelling.hpp>

namespace yoke {
namespace detail {

template <class Lambda, class Result, class... Parameters, bool NoThrow>
constexpr std::span<const type_spelling> signature_of(Result (Lambda::* /*call*/)(Parameters...)
                                                          const noexcept(NoThrow)) {
  return spellings_of<Result, Parameters...>;
}

/// A lambda, and its text.
template <class Lambda>
class portable : public Lambda {
 public:
  constexpr portable(Lambda lambda, detail::definition defined) : Lambda(lambda), definition_(defined) {
    if constexpr (requires { &Lambda::operator(); })
      definition_.signature = detail::signature_of(&Lambda::operator());
  }

  [[nodiscard]] constexpr const detail::definition& definition() const noexcept { return definition_; }

 private:
  detail::definition definition_;
};

/// The function as a generated kernel calls it.
template <class Result, class... Arguments>
[[nodiscard]] definition called_with(definition function) noexcept {
  function.caller = &this_source_file;
  function.call = spellings_of<Result, Arguments...>;
  return function;
}

std::vector<std::string> check_function(const definition& function);

}  // namespace detail

/// What `YOKE_FN` and `YOKE_DEF` make, or a `yoke::function`.
template <class F>
concept portable_function = requires(const F& f) {
  { f.definition() } -> std::same_as<const detail::definition&>;
};

/// Compiles `function` for every back end at hand, and returns their names: `cuda` wherever NVRTC is
/// installed, even with no GPU, and each OpenCL device that has the `double` and the C++ that it may need.
/// Throws `compile_error` with the macro's file, line and text. For a generic function, give its arguments'
/// types.
template <class... Arguments, portable_function F>
std::vector<std::string> check_portable(const F& function) {
  if constexpr (sizeof...(Arguments) == 0) {
    return detail::check_function(function.definition());
  } else {
    using result = std::remove_cvref_t<std::invoke_result_t<const F&, const Arguments&...>>;
    return detail::check_function(detail::called_with<result, Arguments...>(function.definition()));
  }
}

}  // namespace yoke

// Each public macro quotes its own arguments. Passing them on first would expand `INFINITY` and its kin into
// the host compiler's built-ins.
#define YOKE_DETAIL_PLACE                                                                               \
  .file = __FILE__, .line = __LINE__, .scope = &::yoke::detail::this_source_file, .order = __COUNTER__, \
  .context = [] { return __PRETTY_FUNCTION__; }(), /* NOLINT(bugprone-lambda-function-name) */          \
      .has_signed_char = ::std::is_signed_v<char>

#define YOKE_DETAIL_TEXT(form_, text_) \
  .kind = ::yoke::detail::definition::form::form_, .text = (text_), YOKE_DETAIL_PLACE

#define YOKE_DETAIL_FUNCTION(text_, captures_, ...)              \
  ::yoke::detail::portable(                                      \
      [] {                                                       \
        YOKE_DETAIL_NO_CONTRACTION                               \
        YOKE_DETAIL_USE_MATHS; /* NOLINT(misc-unused-*-decls) */ \
        __VA_ARGS__                                              \
      }(),                                                       \
      {YOKE_DETAIL_TEXT(function, text_), .captures = (captures_)})

#define YOKE_DETAIL_JOIN_EXPANDED(first, second) first##second
#define YOKE_DETAIL_JOIN(first, second) YOKE_DETAIL_JOIN_EXPANDED(first, second)

#define YOKE_DETAIL_ENTER(number, name, ...)                                                            \
  static constexpr ::yoke::detail::definition YOKE_DETAIL_JOIN(yoke_definition_, number) = __VA_ARGS__; \
  [[gnu::init_priority(101)]] static const ::yoke::detail::source_file::entry YOKE_DETAIL_JOIN(         \
      yoke_entry_, number)(::yoke::detail::this_source_file, name,                                      \
                           &YOKE_DETAIL_JOIN(yoke_definition_, number));

#define YOKE_DETAIL_REGISTER(name, ...)                   \
  YOKE_DETAIL_ENTER(__COUNTER__, #name, __VA_ARGS__)      \
  static_assert(!::yoke::detail::is_dialects_name(#name), \
                "yoke: kernels have a function called " #name ": choose another name")

/// A function object for every processor: `YOKE_FN((auto x) { return 2 * x; })`. It captures nothing.
#define YOKE_FN(...) YOKE_DETAIL_FUNCTION(#__VA_ARGS__, "", return [] __VA_ARGS__;)

/// Declarations, at namespace scope, that portable functions and kernels may use: types, functions, templates
/// and constants.
// They lie in a namespace of their own, around which the maths library is Yoke's, and are used as if they did
// not.
#define YOKE_CODE(...)                                                       \
  YOKE_DETAIL_ENTER(__COUNTER__, "", {YOKE_DETAIL_TEXT(code, #__VA_ARGS__)}) \
  inline namespace yoke_shell {                                              \
  namespace yoke_scope {                                                     \
  YOKE_DETAIL_USE_MATHS; /* NOLINT(misc-unused-*-decls) */                   \
  namespace yoke_code {                                                      \
  YOKE_DETAIL_BEGIN_UNCONTRACTED __VA_ARGS__ YOKE_DETAIL_END_UNCONTRACTED    \
  }                                                                          \
  }                                                                          \
  using namespace yoke_scope::yoke_code;                                     \
  }

/// A function object, at namespace scope, that other portable text calls by name, on every OpenCL driver:
/// `YOKE_DEF(square, (float v) { return v * v; });`
#define YOKE_DEF(name, ...)                                                             \
  constexpr auto name = YOKE_DETAIL_FUNCTION(#__VA_ARGS__, "", return [] __VA_ARGS__;); \
  YOKE_DETAIL_REGISTER(name, (name).definition())

/// Before a loop in a portable function: a device does so many turns at a time, and so has their loads in
/// flight together. The host's compiler decides for itself.
#define YOKE_UNROLL(times)

/// A structure, at namespace scope, that every OpenCL driver takes: `YOKE_STRUCT(point, float x; float y;);`
#define YOKE_STRUCT(name, ...)                                                                 \
  struct name {                                                                                \
    __VA_ARGS__                                                                                \
    [[maybe_unused]] static constexpr std::string_view yoke_name{#name};                       \
  };                                                                                           \
  struct yoke_detail_members_of_##name {                                                       \
    __VA_ARGS__ char yoke_end;                                                                 \
  };                                                                                           \
  YOKE_DETAIL_REGISTER(name, {YOKE_DETAIL_TEXT(structure, #__VA_ARGS__), .size = sizeof(name), \
                              .tail = sizeof(name) - offsetof(yoke_detail_members_of_##name, yoke_end)})

/// A number, at namespace scope, that devices get with the host's exact value: `YOKE_CONST(tau, 6.2831855f);`
#define YOKE_CONST(name, ...)        \
  constexpr auto name = __VA_ARGS__; \
  YOKE_DETAIL_REGISTER(name, ::yoke::detail::constant_of(name, {YOKE_DETAIL_PLACE}))
