// The scans: each element combined with all before it.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <yoke/skeletons/data/detail/block_totals.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

/// `result` is the text of a sum `a` as the target's type.
[[nodiscard]] built_kernel build_scan(device_code& code, const std::string& value, const stored_type& type,
                                      const std::string& combined, const stored_type& target,
                                      const std::string& result);
void launch_scan(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<const std::byte> carries, bool is_exclusive);

/// Blocks are folded, the host combines their totals into a carry for each, and then every block is scanned
/// on its own. So any processor can do any block.
template <class Sum, class Op, class Node>
class scan_of {
 public:
  using value_type = Sum;
  static constexpr std::size_t rank = Node::rank;

  /// It is exclusive if it has a start.
  scan_of(Node source, Op op, std::optional<Sum> start)
      : source_(std::move(source)), op_(std::move(op)), start_(start) {}

  [[nodiscard]] extent shape() const noexcept { return source_.shape(); }

  template <std::constructible_from<Sum> T>
  void write_to(const region& target) const {
    const operand_list inputs = operands_of(source_);
    write_safely(target, inputs, true, [&](const region& safe) { run<T>(safe, inputs); });
  }

 private:
  // The first carry of an inclusive scan means nothing, and is not read.
  [[nodiscard]] std::vector<cell<Sum>> carries(std::uint64_t block) const {
    std::vector<cell<Sum>> all = block_totals<Sum>("scan", source_, op_, block);
    std::optional<Sum> before = start_;
    for (auto& [total] : all) {
      const Sum through = before ? combine(op_, *before, total) : total;
      total = before.value_or(total);
      before = through;
    }
    return all;
  }

  template <class T, class Cursor>
  void scan_block(const Cursor& value_at, index_range own, Sum sum, T* results) const {
    const bool is_exclusive = start_.has_value();
    for_each_stretch<Node>(own, shape().columns, [&](position start, std::uint64_t count) {
      std::uint64_t i = 0;
      if (!is_exclusive && start.index == 0)
        results[i++] = static_cast<T>(sum = static_cast<Sum>(value_at(start)));
      for (; i < count; ++i) {
        const Sum before = std::exchange(sum, combine(op_, sum, static_cast<Sum>(value_at(start + i))));
        results[start.index + i] = static_cast<T>(is_exclusive ? before : sum);
      }
    });
  }

  template <class T>
  void run(const region& target, operand_list operands) const {
    operands.push_back({operand::role::target, &target});
    const std::uint64_t block = block_size_for(shape().size());
    const std::vector<cell<Sum>> carried = carries(block);
    constexpr bool is_portable = folds_on_devices<Sum, Op, Node> && is_device_type<T>;
    const built_kernel* built = kernel_once<is_portable>([&](auto code) {
      const std::string value = converted<Sum>(source_.write(code));
      return build_scan(code, value, stored_type_of<Sum>(), write_combine<Sum>(code, op_),
                        stored_type_of<T>(), converted<T>("(a)"));
    });
    const auto on_core = [&](index_range part, bool is_checked) {
      run_on_core(is_checked, [&](auto checked) {
        const auto value_at = source_.template cursor<checked>();
        for (std::uint64_t first = part.first; first < part.last; first += block) {
          scan_block(value_at, {first, std::min(first + block, part.last)}, carried[first / block].value,
                     host_elements<T>(target));
        }
      });
    };
    const auto on_device = [&](const device_piece& piece) {
      const auto own =
          std::span(carried).subspan(piece.range.first / block, (piece.range.size() + block - 1) / block);
      launch_scan(*built, piece, block, std::as_bytes(own), start_.has_value());
    };
    execute({.name = "scan",
             .shape = shape(),
             .grain = block,
             .operands = operands,
             .seconds_an_element = &measured_cost<T, scan_of>,
             .on_core = on_core,
             .device_kernel = code_of(built),
             .on_device = on_device});
  }

  Node source_;
  Op op_;
  std::optional<Sum> start_;
};

}  // namespace detail

/// Element `i` is `source[0] op ... op source[i]`; a matrix counts as its rows one after another. Assign the
/// result to a container, which may be the source. `op` and the types are as for `reduce`.
template <data_source Source, std::copy_constructible Op>
[[nodiscard]] auto inclusive_scan(const Source& source, Op op) {
  using node = detail::node_of<Source>;
  using sum = detail::accumulator<Op, typename node::value_type, node>;
  return detail::scan_of<sum, Op, node>(detail::to_node(source), std::move(op), std::nullopt);
}

/// Element `i` is `start op source[0] op ... op source[i - 1]`.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
[[nodiscard]] auto exclusive_scan(const Source& source, const Start& start, Op op) {
  using node = detail::node_of<Source>;
  using sum = detail::accumulator<Op, Start, node>;
  return detail::scan_of<sum, Op, node>(detail::to_node(source), std::move(op), static_cast<sum>(start));
}

}  // namespace yoke
