// The order in which a segment's elements are combined, and its loop on a core.
//
// Elements lie in tiles, whose length depends only on the type of a sum. Over a tile stands a tree in which
// each node is its eight children, folded left to right. A segment is folded left to right over the largest
// nodes that it covers, so every processor gives the same bits, and long sums stay accurate.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <yoke/skeletons/data/detail/typed_folding.hpp>

namespace yoke::detail {

constexpr std::uint32_t segment_fan = 8;

/// Some consecutive segments, as far as they lie in one tile.
struct segment_pieces {
  const void* tile = nullptr;
  std::span<const std::uint32_t> cuts;  ///< One more than the pieces.
  const void* before_first =
      nullptr;  ///< What comes before the first piece, and before each other; null for nothing.
  const void* before_others = nullptr;
  void* totals = nullptr;
};

/// Stores each segment's total. The offsets have 4 or 8 bytes, and `end` takes the place of one after the
/// last total.
void fold_segments(std::string_view name, operand_list inputs, const folding& fold,
                   function_ref<void(const segment_pieces&)> fold_pieces, const array_view& offsets,
                   std::uint64_t end, const array_view& totals);

template <class Sum, class Op>
YOKE_DETAIL_INLINED Sum fold_leaf(const Op& op, const Sum* values) {
  Sum total = values[0];
  YOKE_DETAIL_UNROLL(8)
  for (std::uint32_t i = 1; i < segment_fan; ++i) total = detail::combine(op, total, values[i]);
  return total;
}

/// A node above the leaves: of 64 elements, or of 512, which is the widest in a tile.
template <class Sum, class Op>
[[gnu::noinline]] Sum fold_node(const Op& op, const Sum* values, std::uint32_t width) {
  Sum result = values[0];
  detail::run_on_core([&op, &result, values, width] {
    Sum total = values[0];
    for (const Sum* first = values; first != values + width;
         first += std::size_t{segment_fan} * segment_fan) {
      Sum own = detail::fold_leaf(op, first);
      for (std::size_t leaf = 1; leaf < segment_fan; ++leaf)
        own = detail::combine(op, own, detail::fold_leaf(op, first + leaf * segment_fan));
      total = first == values ? own : detail::combine(op, total, own);
    }
    result = total;
  });
  return result;
}

/// Nothing is stored for an empty piece that has nothing before it.
template <class Sum, class Op>
YOKE_DETAIL_INLINED void fold_piece(const Op& op, const Sum* tile, std::uint32_t at, std::uint32_t end,
                                    const Sum* before, Sum* out) {
  const auto next_node = [&]() YOKE_DETAIL_INLINED {
    std::uint32_t width = 1;
    while ((at & (segment_fan * width - 1)) == 0 && at + segment_fan * width <= end) width *= segment_fan;
    const Sum* const first = tile + std::exchange(at, at + width);
    return width == 1             ? *first
           : width == segment_fan ? detail::fold_leaf(op, first)
                                  : detail::fold_node(op, first, width);
  };
  if (before == nullptr && at == end) return;
  Sum total = before != nullptr ? *before : next_node();
  if (const std::uint32_t aligned = (at + segment_fan - 1) & -segment_fan; aligned + segment_fan <= end) {
    for (; at < aligned; ++at) total = detail::combine(op, total, tile[at]);
    while (at + segment_fan <= end) total = detail::combine(op, total, next_node());
  }
  for (; at < end; ++at) total = detail::combine(op, total, tile[at]);
  *out = total;
}

/// `start` is null if no segment is empty, and none is wanted. `totals` may overlap the inputs.
template <class Sum, class Node, class Op>
void store_segment_totals(std::string_view name, const Node& source, const Op& op, const Sum* start,
                          const array_view& offsets, std::uint64_t end, const array_view& totals) {
  const Sum sample = start != nullptr ? *start : detail::any_value<Sum>();
  const auto fold_pieces = [&](const segment_pieces& own) {
    detail::run_on_core([&op, own] {
      for (std::size_t i = 0; i + 1 < own.cuts.size(); ++i) {
        detail::fold_piece(op, static_cast<const Sum*>(own.tile), own.cuts[i], own.cuts[i + 1],
                           static_cast<const Sum*>(i == 0 ? own.before_first : own.before_others),
                           static_cast<Sum*>(own.totals) + i);
      }
    });
  };
  detail::fold_segments(name, detail::with_function(detail::operands_of(source), op),
                        typed_folding(source, {source.shape().size(), 1}, op, sample, start != nullptr),
                        fold_pieces, offsets, end, totals);
}

}  // namespace yoke::detail
