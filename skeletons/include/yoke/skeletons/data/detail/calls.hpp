// The kinds of callable that a device can run, what each brings to a pass, and the text of a call.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

// Arguments convert to the function's parameters as they do on a device, where a 64-bit index may become an
// `int`.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
template <class F, class... Args>
YOKE_DETAIL_INLINED constexpr auto apply_function(const F& f, const Args&... arguments) {
  static_assert(std::is_invocable_v<const F&, const Args&...>,
                "yoke: the function must take one argument for each operand, of its element's type; for "
                "around(...) a neighbours<T>, and for indices(...) one for each axis");
  return f(arguments...);  // NOLINT(*-narrowing-conversions)
}
#pragma GCC diagnostic pop

template <class F, class... Args>
using applied = decltype(detail::apply_function(std::declval<const F&>(), std::declval<const Args&>()...));

/// An operation of one or two numbers, whose device form is a pattern, such as `({} + {})`.
template <class F>
concept built_in = requires { F::device_pattern; };

/// A function of Yoke's own that writes its device code itself: by `write`, or if it needs the types by
/// `write_for<Result, Args...>`. If that is around another's, it gives that as `inner()`.
template <class F>
concept composite = requires { requires F::has_device_text; };

template <class F>
concept runs_on_devices = built_in<F> || portable_function<F> || composite<F>;

/// What `YOKE_CLOSURE` makes.
template <class F>
concept capturing = requires(const F& f) { f.captures(); };

/// The user's callable within Yoke's.
template <class F>
constexpr const auto& innermost(const F& f) noexcept {
  if constexpr (requires { f.inner(); }) {
    return detail::innermost(f.inner());
  } else {
    return f;
  }
}

template <class F>
using innermost_type = std::remove_cvref_t<decltype(detail::innermost(std::declval<const F&>()))>;

/// Whether calls of it may read out of bounds.
template <class F>
constexpr bool captures_arrays = requires { requires innermost_type<F>::has_arrays; };

/// Whether one of that type may do something else than another.
template <class F>
constexpr bool has_state = capturing<innermost_type<F>> || requires {
  innermost_type<F>::is_made_at_run_time;
} || !(std::is_empty_v<F> || portable_function<innermost_type<F>>);

/// Adds the operands that calls of `f` need.
template <class F>
void collect_function([[maybe_unused]] const F& f, [[maybe_unused]] operand_list& all) {
  if constexpr (!runs_on_devices<F>) {
    all.push_back({operand_access::function});
  } else if constexpr (capturing<innermost_type<F>>) {
    detail::innermost(f).collect(all);
  } else if constexpr (requires { innermost_type<F>::is_made_at_run_time; }) {
    all.push_back(
        {.use = operand_access::function, .value = detail::bytes_of(detail::innermost(f).definition())});
  }
}

/// `all`, and then those.
template <class F>
[[nodiscard]] operand_list with_function(operand_list all, const F& f) {
  detail::collect_function(f, all);
  return all;
}

/// The pattern with the operands, as that type, in its places; and the result as that type.
[[nodiscard]] std::string write_built_in(std::string_view pattern, scalar_type type,
                                         const std::vector<std::string>& operands);

/// The device code of a call with arguments of those types, whose result is made a `Result`.
template <class Result, class... Args, runs_on_devices F>
std::string write_call(kernel_writer& writer, const F& f, const std::vector<std::string>& arguments) {
  if constexpr (built_in<F>) {
    return detail::write_built_in(F::device_pattern, scalar_type_of<Result>, arguments);
  } else if constexpr (!composite<F>) {
    return writer.call(detail::called_with<Result, Args...>(f.definition()), arguments);
  } else if constexpr (requires { f.write(writer, arguments); }) {
    return f.write(writer, arguments);
  } else {
    return f.template write_for<Result, Args...>(writer, arguments);
  }
}

}  // namespace yoke::detail
