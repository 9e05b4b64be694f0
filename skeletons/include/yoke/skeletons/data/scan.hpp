// The scans: each element combined with all before it.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <yoke/skeletons/data/detail/block_totals.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

struct scan_text_parts {
  fold_text_parts fold;
  stored_type target;
  std::string result;  ///< A sum `a` as the target's type.
};

[[nodiscard]] built_kernel build_scan(device_code& code, const scan_text_parts& text);
void launch_scan(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<const std::byte> carries, bool is_exclusive);

/// The scan in one pass, which keeps its sums in registers and so is for those up to this size.
constexpr std::size_t largest_cuda_scan_sum = 32;
[[nodiscard]] built_kernel build_cuda_scan(device_code& code, const scan_text_parts& text);
void launch_cuda_scan(const built_kernel& built, const device_piece& piece, std::span<const std::byte> start,
                      bool is_exclusive);

YOKE_DETAIL_BEGIN_LOOPS

/// Stores `sum` combined with the first value, then with the first two, and so on. Returns the last sum.
template <bool CannotThrow, class Sum, class Op, class Values, class T>
YOKE_DETAIL_INLINED Sum scan_stretch(const Op& op, Sum sum, const Values value_at, std::uint64_t count,
                                     T* results) {
  if constexpr (CannotThrow && std::same_as<Op, add>) {
#pragma omp simd reduction(inscan, + : sum)
    for (std::uint64_t i = 0; i < count; ++i) {
      sum += value_at(i);
#pragma omp scan inclusive(sum)
      results[i] = static_cast<T>(sum);
    }
  } else {
    for (std::uint64_t i = 0; i < count; ++i)
      results[i] = static_cast<T>(sum = combine(op, sum, value_at(i)));
  }
  return sum;
}

YOKE_DETAIL_END_LOOPS

/// Blocks are folded, the host combines their totals into a carry for each, and then every block is scanned
/// on its own. So any processor can do any block. A CUDA device that has it all needs only one pass.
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
    write_safely(target, operands_of(source_), true, [&](const region& safe, const operand_list& all) {
      if (!run_at_once<T>(all)) run_in_blocks<T>(safe, all);
    });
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

  template <class T>
  static constexpr bool is_portable = folds_on_devices<Sum, Op, Node> && is_device_type<T>;

  template <class T>
  scan_text_parts write(device_code& code) const {
    return {write_fold<Sum>(code, source_, op_), stored_type_of<T>(), converted<T>("(a)")};
  }

  template <class T>
  [[nodiscard]] bool run_at_once(const operand_list& operands) const {
    const built_kernel* built = kernel_once<(is_portable<T> && sizeof(Sum) <= largest_cuda_scan_sum)>(
        [&](auto code) { return build_cuda_scan(code, write<T>(code)); });
    const auto on_device = [&](const device_piece& piece) {
      const Sum start = start_.value_or(Sum{});
      launch_cuda_scan(*built, piece, std::as_bytes(std::span(&start, 1)), start_.has_value());
    };
    return execute_at_once_on_cuda({.name = "scan",
                                    .shape = shape(),
                                    .grain = shape().size(),
                                    .operands = operands,
                                    .on_core = [](index_range, bool) {},
                                    .device_kernel = code_of(built),
                                    .on_device = on_device});
  }

  template <bool CannotThrow, class T, class Cursor>
  YOKE_DETAIL_INLINED void scan_block(const Cursor& value_at, index_range own, Sum sum, T* results) const {
    if (!start_ && own.first == 0)
      results[own.first++] = static_cast<T>(sum = static_cast<Sum>(value_at({})));
    // An exclusive sum is stored one place later, where the source may still have to be read; so it waits
    // here.
    std::array<T, 1 + divide_up(2048, sizeof(T))> waiting;
    for_each_stretch<Node>(own, shape().columns, [&](position start, std::uint64_t left) {
      while (left != 0) {
        const std::uint64_t count = start_ ? std::min(left, waiting.size() - 1) : left;
        const auto values = [=](std::uint64_t i) { return static_cast<Sum>(value_at(start + i)); };
        waiting[0] = static_cast<T>(sum);
        sum =
            scan_stretch<CannotThrow>(op_, sum, values, count, start_ ? &waiting[1] : results + start.index);
        if (start_) std::copy_n(waiting.begin(), count, results + start.index);
        start = start + count;
        left -= count;
      }
    });
  }

  template <class T>
  void run_in_blocks(const region& target, const operand_list& operands) const {
    const std::uint64_t block = block_size_for(shape().size());
    const std::vector<cell<Sum>> carried = carries(block);
    const built_kernel* built =
        kernel_once<is_portable<T>>([&](auto code) { return build_scan(code, write<T>(code)); });
    const auto on_core = [this, &target, block, cells = carried.data()](index_range part, bool is_checked) {
      run_on_core(is_checked, [&](auto checked) {
        const auto value_at = source_.template cursor<checked>();
        for_each_block(part, block, [&](std::uint64_t number, index_range own) {
          scan_block<(is_portable<T> && !decltype(checked)::value)>(value_at, own, cells[number].value,
                                                                    host_elements<T>(target));
        });
      });
    };
    const auto on_device = [&](const device_piece& piece) {
      launch_scan(*built, piece, block, std::as_bytes(cells_of(carried, piece.range, block)),
                  start_.has_value());
    };
    execute({.name = "scan",
             .shape = shape(),
             .grain = block,
             .operands = operands,
             .kind = &kind_of_pass<T, scan_of>,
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
