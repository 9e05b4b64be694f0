// The first step of every reduction and scan: each block of elements folded to one value, in order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/skeletons/data/detail/call_node.hpp>
#include <yoke/skeletons/data/operations.hpp>

namespace yoke::detail {

/// `combined` is the operation's text on `a` and `b`.
[[nodiscard]] built_kernel build_fold(device_code& code, const std::string& value, const stored_type& type,
                                      const std::string& combined, bool commutes);
void launch_fold(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<std::byte> totals);

/// The type in which elements are combined: the operation's result, so a start value of `0` narrows nothing.
template <class Op, class Start, class Node>
using accumulator = applied<Op, Start, typename Node::value_type>;

template <class Sum, class Op>
constexpr Sum combine(const Op& op, const Sum& left, const Sum& right) {
  return static_cast<Sum>(apply_function(op, left, right));
}

template <class Sum, class Op, class Node>
constexpr bool folds_on_devices = Node::is_portable && runs_on_devices<Op> && is_device_type<Sum>;

/// The device code of `combine`, on `a` and `b`.
template <class Sum, class Op>
std::string write_combine(device_code& code, const Op& op) {
  return write_call<Sum>(code, op, {"(a)", "(b)"});
}

/// Folds `count` elements, at least one.
template <class Sum, class Op, class Cursor>
Sum fold_stretch(const Op& op, const Cursor& value_at, position start, std::uint64_t count) {
  const auto at = [&](std::uint64_t i) { return static_cast<Sum>(value_at(start + i)); };
  Sum total = at(0);
  std::uint64_t done = 1;
  if constexpr (commutative<Op>) {
    // The lanes are spelt out, so the order of a sum is the same with every instruction set.
    constexpr std::size_t lanes = 256 / sizeof(Sum);
    if (count >= 2 * lanes) {
      std::array<Sum, lanes> sums;
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] = at(lane);
      for (done = lanes; done + lanes <= count; done += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane)
          sums[lane] = combine(op, sums[lane], at(done + lane));
      }
      for (std::size_t half = lanes / 2; half != 0; half /= 2) {
        for (std::size_t lane = 0; lane < half; ++lane)
          sums[lane] = combine(op, sums[lane], sums[lane + half]);
      }
      total = sums[0];
    }
  }
  for (; done < count; ++done) total = combine(op, total, at(done));
  return total;
}

/// Keeps a `std::vector<bool>` from packing what several threads write.
template <class T>
struct cell {
  T value;
};

template <class Sum, class Op, class Node>
std::vector<cell<Sum>> block_totals(std::string_view name, const Node& source, const Op& op,
                                    std::uint64_t block) {
  const extent shape = source.shape();
  std::vector<cell<Sum>> totals((shape.size() + block - 1) / block);
  const built_kernel* built = kernel_once<folds_on_devices<Sum, Op, Node>>([&](auto code) {
    const std::string value = converted<Sum>(source.write(code));
    return build_fold(code, value, stored_type_of<Sum>(), write_combine<Sum>(code, op), commutative<Op>);
  });
  const auto on_core = [&](index_range part, bool is_checked) {
    run_on_core(is_checked, [&](auto checked) {
      const auto value_at = source.template cursor<checked>();
      for (std::uint64_t first = part.first; first < part.last; first += block) {
        Sum& total = totals[first / block].value;
        for_each_stretch<Node>({first, std::min(first + block, part.last)}, shape.columns,
                               [&](position start, std::uint64_t count) {
                                 const Sum more = fold_stretch<Sum>(op, value_at, start, count);
                                 total = start.index == first ? more : combine(op, total, more);
                               });
      }
    });
  };
  const auto on_device = [&](const device_piece& piece) {
    const auto own =
        std::span(totals).subspan(piece.range.first / block, (piece.range.size() + block - 1) / block);
    launch_fold(*built, piece, block, std::as_writable_bytes(own));
  };
  execute({.name = name,
           .shape = shape,
           .grain = block,
           .operands = operands_of(source),
           .seconds_an_element = &measured_cost<Sum, Op, Node>,
           .on_core = on_core,
           .device_kernel = code_of(built),
           .on_device = on_device});
  return totals;
}

}  // namespace yoke::detail
