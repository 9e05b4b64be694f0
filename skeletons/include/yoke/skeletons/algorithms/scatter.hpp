// `scatter`: values written at given positions.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include <yoke/skeletons/algorithms/detail/positions.hpp>

namespace yoke {
namespace detail {

/// A value, and the target's element that it goes to.
struct scatter_move {
  std::uint64_t from;
  std::uint64_t to;
};

struct scattering {
  function_ref<void(void* target, const void* values, std::span<const scatter_move> moves)> apply;

  /// The operation on `a` and `b`; empty if the last value wins.
  function_ref<std::string(kernel_writer&)> write_operation;
  stored_type type;
  program_cache* programs = nullptr;
  bool is_portable = false;
  operand_list of_operation{};
};

/// The positions have 4 or 8 bytes, and have been checked.
void scatter(const scattering& how, const array_view& target, array_view positions, array_view values);

struct last_wins {};

/// Positions of that type as the passes take them.
template <class Index>
using stored_index = std::conditional_t<sizeof(Index) < sizeof(std::uint32_t), std::uint32_t, Index>;

template <class T, class Positions, class Values, class Op>
void scatter_as(const array_view& target, const Positions& positions, const Values& values, const Op& op) {
  constexpr bool overwrites = std::same_as<Op, last_wins>;
  const auto at = detail::repeatable_node(positions);
  array_view given;
  if constexpr (sequence_source<Values>) {
    detail::check_same_size("scatter", at.shape().size(), values.shape().size());
    given = detail::stored<T>("scatter", detail::to_node(values));
  } else {
    given = vector<T>(at.shape().size(), detail::converted<T>(values)).as_view();
  }
  detail::check_indices("scatter", at, target.shape.size());

  const auto apply = [&](void* all, const void* from, std::span<const scatter_move> moves) {
    detail::run_on_core([&, moves, to = static_cast<T*>(all), from = static_cast<const T*>(from)] {
      for (const scatter_move move : moves) {
        if constexpr (overwrites) {
          to[move.to] = from[move.from];
        } else {
          to[move.to] = detail::combine(op, to[move.to], from[move.from]);
        }
      }
    });
  };
  constexpr bool is_portable = is_device_type<T> && (overwrites || runs_on_devices<Op>);
  const auto write = [&]([[maybe_unused]] kernel_writer& writer) {
    if constexpr (is_portable && !overwrites) return detail::write_call<T, T, T>(writer, op, {"(a)", "(b)"});
    return std::string();
  };
  static constinit program_cache programs;
  // NOLINTNEXTLINE(misc-const-correctness): an operation adds to it
  scattering how{apply, write, detail::stored_type_of<T>(), &programs, is_portable};
  if constexpr (!overwrites) detail::collect_function(op, how.of_operation);
  detail::scatter(how, target, detail::stored<stored_index<typename Positions::value_type>>("scatter", at),
                  given);
}

}  // namespace detail

/// `target[positions[i]] = values[i]`, for each `i` in turn, so of equal positions the last wins. `values`
/// may be a single value. Reads see the old elements. Throws `argument_error`, with the target unchanged, if
/// the sizes differ or a position is out of range.
///
/// With `op`, it is `target[positions[i]] = op(target[positions[i]], values[i])`, where the values are first
/// converted to the target's type. The order is that of a plain loop under every placement, so `op` need not
/// be associative.
template <writable_elements Target, detail::integer_source Positions, class Values,
          std::copy_constructible Op = detail::last_wins>
  requires detail::sequence_source<Values> ||
           std::convertible_to<Values, typename std::remove_cvref_t<Target>::value_type>
void scatter(Target&& target, const Positions& positions, const Values& values,
             Op op = {}) {  // NOLINT(*-missing-std-forward)
  detail::scatter_as<typename std::remove_cvref_t<Target>::value_type>(target.as_view(), positions, values,
                                                                       op);
}

}  // namespace yoke
