// `fold`: all items into one result.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

/// `op(sum, item)`, which may take the item by value or by any kind of reference.
template <class Op, class Sum, class In>
auto call_with_sum(Op& op, Sum&& sum, In& item) {
  if constexpr (std::invocable<Op&, Sum, In>) {
    return detail::invoke_stage(op, std::forward<Sum>(sum), std::move(item));
  } else {
    return detail::invoke_stage(op, std::forward<Sum>(sum), item);
  }
}

/// A generic `Op` is not tried with a constant, since its body might then not compile.
template <class Op, class Sum, class In>
concept cannot_change =
    std::is_arithmetic_v<Sum> && requires { &Op::operator(); } && std::invocable<Op&, const Sum&, In>;

/// A fold's start and operation, in whichever form the user wrote that.
template <class In, class Init, class Op>
class folder {
  template <class Sum>
  static constexpr bool takes = std::invocable<Op&, Sum, In> || std::invocable<Op&, Sum, In&>;
  static_assert(takes<Init> || takes<Init&>,
                "yoke: a fold's op takes the accumulator, and then the item that comes before it");

  using handed = std::conditional_t<takes<Init>, Init, Init&>;
  using returned =
      decltype(detail::call_with_sum(std::declval<Op&>(), std::declval<handed>(), std::declval<In&>()));
  static constexpr bool works_in_place = std::same_as<returned, nothing>;
  static_assert(!works_in_place || !cannot_change<Op, Init, In>,
                "yoke: this fold's op changes nothing: take the accumulator by reference, or return it");

 public:
  using sum = std::conditional_t<works_in_place, Init, returned>;
  static_assert(detail::check_outlives<In, sum>());

  /// If the stream is to go on after an exception, a sum must outlive each call.
  folder(Op op, const stage_policy& watch) : op_(std::move(op)), keeps_sums_(watch.has_handler()) {}

  /// The item is given up, unless it is const.
  void add(sum& total, auto& item) {
    if constexpr (works_in_place) {
      detail::call_with_sum(op_, total, item);
    } else if constexpr (takes<Init>) {
      total = detail::call_with_sum(op_, keeps_sums_ ? sum(total) : sum(std::move(total)), item);
    } else {
      total = detail::call_with_sum(op_, total, item);
    }
    detail::refuse_view_into(item, total);
  }

 private:
  Op op_;
  bool keeps_sums_;
};

template <class In, class Init, class Op>
class fold_worker {
 public:
  using result = typename folder<In, Init, Op>::sum;

  fold_worker(const Init& init, Op op, stage_policy watch)
      : sum_(static_cast<result>(init)), folder_(std::move(op), watch), watch_(std::move(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {
    static_cast<void>(watch_.attempt(out.position, [&] { return folder_.add(sum_, item), true; }));
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    if (at_end && !std::exchange(has_ended_, true)) out.take(std::move(sum_));
    return true;
  }

 private:
  result sum_;
  folder<In, Init, Op> folder_;
  stage_policy watch_;
  bool has_ended_ = false;
};

template <class Init, class Op>
class fold_skeleton : public serial_skeleton<fold_skeleton<Init, Op>> {
 public:
  static constexpr stream_traits traits{.gathers = true, .has_end = true, .folds = true};

  fold_skeleton(Init init, Op op) : init_(std::move(init)), op_(std::move(op)) {}

  template <class In>
  [[nodiscard]] fold_worker<In, Init, Op> worker(const stage_policy& outer) const {
    return {init_, op_, this->within(outer)};
  }

 private:
  Init init_;
  Op op_;
};

}  // namespace detail

/// One result when the input ends: `init`, taken through `op(accumulator, item)` for each item in order. It
/// has the type that `op` returns, and its position is the number of input items. An `op` that returns `void`
/// changes the accumulator through a reference.
template <std::copyable Init, std::copy_constructible Op>
[[nodiscard]] auto fold(Init init, Op op) {
  return detail::fold_skeleton<Init, Op>(std::move(init), std::move(op));
}

}  // namespace yoke
