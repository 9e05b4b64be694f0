// The loops in which a core goes over its part of a pass.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <yoke/core/vectorized.hpp>
#include <yoke/skeletons/data/detail/nodes.hpp>

namespace yoke::detail {

/// Calls `run(number, range)` for each piece of `part` when it is cut at the multiples of `block`.
template <class Run>
YOKE_DETAIL_INLINED void for_each_block(index_range part, std::uint64_t block, const Run& run) {
  for (std::uint64_t number = part.first / block; !part.empty(); ++number) {
    const std::uint64_t last = std::min((number + 1) * block, part.last);
    run(number, index_range{part.first, last});
    part.first = last;
  }
}

/// Calls `run(start, count)` for stretches of `range`, within each of which `start` gives positions.
template <class Node, class Run>
YOKE_DETAIL_INLINED void for_each_stretch(index_range range, std::uint64_t columns, const Run& run) {
  while (!range.empty()) {
    const position start = Node::needs_rows
                               ? position{range.first, range.first / columns, range.first % columns}
                               : position{range.first};
    const std::uint64_t count =
        Node::needs_rows ? std::min(range.size(), columns - start.column) : range.size();
    run(start, count);
    range.first += count;
  }
}

/// The same, with stretches that also end at each multiple of `stride_for`.
template <class Node, class Run>
YOKE_DETAIL_INLINED void for_each_stride(index_range part, extent shape, const Run& run) {
  for_each_block(part, stride_for(shape.size()),
                 [&](std::uint64_t, index_range own) { for_each_stretch<Node>(own, shape.columns, run); });
}

YOKE_DETAIL_BEGIN_LOOPS

/// Calls `step(i)` for each `i` below `count`; the calls must not depend on each other. A `simd` loop must
/// not throw, so only portable, unchecked functions get one. Flattened, it would make clang forget that
/// the calls are independent.
template <bool CannotThrow, class Step>
[[gnu::always_inline]] inline void for_each_lane(std::uint64_t count, const Step step) {
  if constexpr (CannotThrow) {
#pragma omp simd
    for (std::uint64_t i = 0; i < count; ++i) step(i);
  } else {
    for (std::uint64_t i = 0; i < count; ++i) step(i);
  }
}

YOKE_DETAIL_END_LOOPS

/// Calls `loop(is_checked)`, with the flag as a type, and vectorises it if it is false.
template <class Loop>
void run_on_core(bool is_checked, const Loop& loop) {
  if (is_checked) {
    loop(std::true_type());
  } else {
    call_with(best_instruction_set(), loop, std::false_type());
  }
}

}  // namespace yoke::detail
