// The scans: each element combined with all before it.
#pragma once

#include <concepts>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include <yoke/skeletons/data/detail/typed_folding.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

/// What a scan needs beside its `folding`. It is exclusive if that has a start.
struct scanning {
  /// Stores the running totals of `count` sums, with `carry` ahead of each unless it is null, and then their
  /// own total.
  function_ref<void(const void* in, std::uint64_t count, const void* carry, void* out, void* total)> scan_run;
  bool is_vectorised = false;

  /// Converts sums to the target's elements, on the host and in a kernel, where the sum is `a`.
  function_ref<void(const void* sums, std::uint64_t count, void* out)> store;
  function_ref<typed_text(kernel_writer&)> write_result;
  bool stores_sums = false;
  bool is_portable = false;
  program_cache* programs = nullptr;
};

void scan(plan& steps, const folding& fold, const scanning& how, const array_view& target);

/// The running totals of whole vectors of 32 bytes, after `sum`, which takes them in. Returns how many
/// numbers that was.
template <number Sum>
YOKE_DETAIL_INLINED std::uint64_t add_up_vectors(const Sum* in, std::uint64_t count, Sum before, Sum& sum,
                                                 Sum* out) {
  using vector [[gnu::vector_size(32)]] = Sum;
  constexpr std::uint64_t lanes = sizeof(vector) / sizeof(Sum);
  const vector none = add::identity<Sum> - vector{};
  vector earlier = none;
  std::uint64_t done = 0;
  for (; done + lanes <= count; done += lanes) {
    vector own;
    vector all;
    std::memcpy(&own, in + done, sizeof own);
    if constexpr (lanes == 8) {
      own += __builtin_shufflevector(own, none, 8, 0, 1, 2, 12, 4, 5, 6);
      own += __builtin_shufflevector(own, none, 8, 9, 0, 1, 12, 13, 4, 5);
      own += __builtin_shufflevector(own, none, 8, 9, 10, 11, 3, 3, 3, 3);
      all = __builtin_shufflevector(own, own, 7, 7, 7, 7, 7, 7, 7, 7);
    } else {
      own += __builtin_shufflevector(own, none, 4, 0, 6, 2);
      own += __builtin_shufflevector(own, none, 4, 5, 1, 1);
      all = __builtin_shufflevector(own, own, 3, 3, 3, 3);
    }
    own = before + (earlier + own);
    earlier += all;
    std::memcpy(out + done, &own, sizeof own);
  }
  sum = earlier[0];
  return done;
}

/// The carry comes last, so that it is rounded into each sum once. Returns the total without it.
template <class Sum, class Op>
YOKE_DETAIL_INLINED Sum scan_run(const Op& op, const Sum* in, std::uint64_t count, const Sum* carry,
                                 Sum* out) {
  if constexpr (std::same_as<Op, add>) {
    const Sum before = carry != nullptr ? *carry : add::identity<Sum>;
    Sum sum = add::identity<Sum>;
    std::uint64_t done = 0;
    if constexpr (sizeof(Sum) == 4 || sizeof(Sum) == 8)
      done = detail::add_up_vectors(in, count, before, sum, out);
    for (; done < count; ++done) out[done] = before + (sum += in[done]);
    return sum;
  } else {
    Sum sum = out[0] = in[0];
    for (std::uint64_t i = 1; i < count; ++i) out[i] = sum = detail::combine(op, sum, in[i]);
    if (carry != nullptr)
      detail::for_each_lane<runs_on_devices<Op>>(count, [&op, out, before = *carry](std::uint64_t i) {
        out[i] = detail::combine(op, before, out[i]);
      });
    return sum;
  }
}

/// What `op` gives for the target's type, if that is a wider number; otherwise `Sum`.
template <class Sum, class T, class Op>
struct widened : std::type_identity<Sum> {};

// A negative number is large as an unsigned one, which only a sum or a product can bear.
template <class Sum, class T, class Op>
concept holds_every_value = sizeof(T) > sizeof(Sum) &&
                            (std::floating_point<T>
                                 ? std::floating_point<Sum> || built_in<Op>
                                 : std::integral<Sum> &&
                                       (std::is_signed_v<T> || std::is_unsigned_v<Sum> ||
                                        std::same_as<Op, add> || std::same_as<Op, multiply> ||
                                        std::same_as<Op, std::plus<>>));

template <number Sum, number T, class Op>
  requires holds_every_value<Sum, T, Op> && std::invocable<const Op&, const T&, const T&>
struct widened<Sum, T, Op> : std::conditional<std::same_as<applied<Op, T, T>, T>, T, Sum> {};

template <class Sum, class Op, class Node, class Start = Sum>
class scan_of {
 public:
  using value_type = Sum;
  static constexpr std::size_t rank = Node::rank;

  /// It is exclusive if it has a start.
  scan_of(Node source, Op op, std::optional<Start> start)
      : source_(std::move(source)), op_(std::move(op)), start_(std::move(start)) {}

  [[nodiscard]] const tensor_shape& shape() const noexcept { return source_.shape(); }

  template <std::constructible_from<Sum> T>
  void write_to(const array_view& target) const {
    using wide = typename widened<Sum, T, Op>::type;
    static constinit program_cache programs;
    plan steps("scan", detail::with_function(detail::operands_of(source_), op_));
    const wide start = start_ ? detail::converted<wide>(*start_) : detail::any_value<wide>();
    const typed_folding fold(source_, {shape().size(), 1}, op_, start, start_.has_value());
    const auto scan_run = [&](const void* in, std::uint64_t count, const void* carry, void* out,
                              void* total) {
      detail::run_on_core([&] {
        *static_cast<wide*>(total) =
            detail::scan_run(op_, static_cast<const wide*>(in), count, static_cast<const wide*>(carry),
                             static_cast<wide*>(out));
      });
    };
    const auto store = [](const void* sums, std::uint64_t count, void* out) {
      detail::for_each_lane<number<wide>>(count, [=](std::uint64_t i) {
        static_cast<T*>(out)[i] = detail::converted<T>(static_cast<const wide*>(sums)[i]);
      });
    };
    const auto write_result = [](kernel_writer& writer) {
      return typed_text{detail::write_converted<T, wide>(writer, "(a)"), detail::stored_type_of<T>()};
    };
    detail::scan(steps, fold,
                 {scan_run, std::same_as<Op, add>, store, write_result, std::same_as<T, wide>,
                  fold.facts.is_portable && is_device_type<T>, &programs},
                 target);
  }

 private:
  Node source_;
  Op op_;
  std::optional<Start> start_;
};

}  // namespace detail

/// Element `i` is `source[0] op ... op source[i]`; any rank counts in row-major order. Assign the
/// result to a container, which may be the source. `op` and the types are as for `reduce`, except that
/// numbers are combined in the container's type where that is wider. Floating-point results repeat on one
/// device.
template <data_source Source, std::copy_constructible Op>
[[nodiscard]] auto inclusive_scan(const Source& source, Op op) {
  auto node = detail::without_windows(detail::to_node(source));
  using sum = detail::accumulator<Op, typename Source::value_type, Source>;
  return detail::scan_of<sum, Op, decltype(node)>(std::move(node), std::move(op), std::nullopt);
}

/// Element `i` is `start op source[0] op ... op source[i - 1]`.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
[[nodiscard]] auto exclusive_scan(const Source& source, const Start& start, Op op) {
  auto node = detail::without_windows(detail::to_node(source));
  using sum = detail::accumulator<Op, Start, Source>;
  return detail::scan_of<sum, Op, decltype(node), Start>(std::move(node), std::move(op), start);
}

}  // namespace yoke
