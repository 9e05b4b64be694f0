// The first step of every reduction and scan: each block of elements folded to one value, in order.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/data/detail/call_node.hpp>
#include <yoke/skeletons/data/operations.hpp>

namespace yoke::detail {

/// What a kernel that combines elements is built from.
struct fold_text_parts {
  std::string value;
  stored_type type;
  std::string combined;  ///< The operation on `a` and `b`.
  bool commutes = false;
};

/// Gives a kernel the operation and its group's size, which it returns.
std::size_t define_fold(device_code& code, const fold_text_parts& text);

[[nodiscard]] built_kernel build_fold(device_code& code, const fold_text_parts& text);

/// `number_size` is that of a total if it is a number, and otherwise 0.
void launch_fold(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<std::byte> totals, std::size_t number_size);

/// The type in which elements are combined: the operation's result, so a start value of `0` narrows nothing.
template <class Op, class Start, class Node>
using accumulator = applied<Op, Start, typename Node::value_type>;

template <class Function>
constexpr bool takes_two_types = false;
template <class Result, class A, class B>
constexpr bool takes_two_types<std::function<Result(A, B)>> =
    !std::same_as<std::remove_cvref_t<A>, std::remove_cvref_t<B>>;

template <class Sum, class Op>
YOKE_DETAIL_INLINED constexpr Sum combine(const Op& op, const Sum& left, const Sum& right) {
  if constexpr (requires { std::function(op); }) {
    static_assert(!takes_two_types<decltype(std::function(op))>,
                  "yoke: an operation also combines partial results, so both its parameters must have one "
                  "type: map the elements to it first");
  }
  return static_cast<Sum>(apply_function(op, left, right));
}

template <class Sum, class Op, class Node>
constexpr bool folds_on_devices = Node::is_portable && runs_on_devices<Op> && is_device_type<Sum>;

template <class Sum, class Node, class Op>
fold_text_parts write_fold(device_code& code, const Node& source, const Op& op) {
  return {converted<Sum>(source.write(code)), stored_type_of<Sum>(),
          write_call<Sum>(code, op, {"(a)", "(b)"}), commutative<Op>};
}

template <std::size_t Count, class Op, class Sums>
YOKE_DETAIL_INLINED auto fold_halves(const Op& op, Sums& sums) {
  for (std::size_t lane = 0; lane < Count / 2; ++lane)
    sums[lane] = combine(op, sums[lane], sums[lane + Count / 2]);
  if constexpr (Count > 2) return fold_halves<Count / 2>(op, sums);
  return sums[0];
}

/// Folds `count` elements, at least one.
template <class Sum, bool CannotThrow, class Op, class Cursor>
YOKE_DETAIL_INLINED Sum fold_stretch(const Op& op, const Cursor& value_at, position start,
                                     std::uint64_t count) {
  const auto at = [=](std::uint64_t i) YOKE_DETAIL_INLINED { return static_cast<Sum>(value_at(start + i)); };
  // The lanes are spelt out, so the order of a sum is the same with every instruction set.
  constexpr std::size_t lanes = 256 / sizeof(Sum);
  Sum total{};
  std::uint64_t done = 1;
  if constexpr (commutative<Op>) {
    if (count >= lanes) {
      alignas(64) std::array<Sum, lanes> sums;
      for_each_lane<CannotThrow>(lanes, [&](std::uint64_t lane) { sums[lane] = at(lane); });
      for (done = lanes; done + lanes <= count; done += lanes) {
        for_each_lane<CannotThrow>(
            lanes, [&, done](std::uint64_t lane) { sums[lane] = combine(op, sums[lane], at(done + lane)); });
      }
      total = fold_halves<lanes>(op, sums);
    }
  }
  if (done == 1) total = at(0);
  for (; done < count; ++done) total = combine(op, total, at(done));
  return total;
}

/// Keeps a `std::vector<bool>` from packing what several threads write.
template <class T>
struct cell {
  T value;
};

/// The totals of the blocks in `range`.
template <class Cells>
auto cells_of(Cells& all, index_range range, std::uint64_t block) {
  return std::span(all).subspan(range.first / block, divide_up(range.size(), block));
}

template <class Sum, class Op, class Node>
std::vector<cell<Sum>> block_totals(std::string_view name, const Node& source, const Op& op,
                                    std::uint64_t block) {
  const extent shape = source.shape();
  std::vector<cell<Sum>> totals(divide_up(shape.size(), block));
  const built_kernel* built = kernel_once<folds_on_devices<Sum, Op, Node>>(
      [&](auto code) { return build_fold(code, write_fold<Sum>(code, source, op)); });
  const auto on_core = [&source, &op, shape, block, cells = totals.data()](index_range part,
                                                                           bool is_checked) {
    run_on_core(is_checked, [&](auto checked) {
      const auto value_at = source.template cursor<checked>();
      for_each_block(part, block, [&](std::uint64_t number, index_range own) {
        Sum total{};
        for_each_stretch<Node>(own, shape.columns, [&](position start, std::uint64_t count) {
          constexpr bool cannot_throw = Node::is_portable && !decltype(checked)::value;
          const Sum more = fold_stretch<Sum, cannot_throw>(op, value_at, start, count);
          total = start.index == own.first ? more : combine(op, total, more);
        });
        cells[number].value = total;
      });
    });
  };
  const auto on_device = [&](const device_piece& piece) {
    launch_fold(*built, piece, block, std::as_writable_bytes(cells_of(totals, piece.range, block)),
                scalar<Sum> ? sizeof(Sum) : 0);
  };
  execute({.name = name,
           .shape = shape,
           .grain = block,
           .operands = operands_of(source),
           .kind = &kind_of_pass<Sum, Op, Node>,
           .on_core = on_core,
           .device_kernel = code_of(built),
           .on_device = on_device});
  return totals;
}

}  // namespace yoke::detail
