// The totals of a reduction's blocks, in the order that reduce/layout.hpp gives. reduce/on_device.hpp has the
// terms.

// What a unit is.
#define YOKE_LEAF 0      // folded left to right
#define YOKE_LOADED 1    // one pack of arrays' elements, combined pairwise
#define YOKE_COMPUTED 2  // a few elements that come from no array, likewise

// The first `count` of `most` values, which is a constant.
YOKE_FUNCTION yoke_value yoke_pairwise(yoke_value* values, uint32_t most, uint32_t count YOKE_CAPTURES) {
#pragma unroll
  for (uint32_t apart = 1; apart < most; apart *= 2) {
#pragma unroll
    for (uint32_t i = 0; i < most; i += 2 * apart) {
      if (i + apart < count) values[i] = YOKE_COMBINE(values[i], values[i + apart]);
    }
  }
  return values[0];
}

#if YOKE_UNIT == YOKE_LEAF

// `yoke_batch` loads are in flight at once.
YOKE_FUNCTION yoke_value yoke_fold_unit(uint64_t start, uint32_t count, uint64_t step,
                                        bool is_packed YOKE_PARAMETERS) {
  yoke_value total;
  uint32_t done = 0;
#pragma unroll 1
  for (; yoke_batch != 0 && (is_packed || yoke_width == 1) && done + yoke_batch <= count;
       done += yoke_batch) {
#pragma unroll
    for (int i = 0; i < yoke_batch; i += yoke_width) {
      yoke_value values[yoke_width];
      yoke_values_at(values, start + (done + i) * step YOKE_ARGUMENTS);
      total = i == 0 && done == 0 ? values[0] : YOKE_COMBINE(total, values[0]);
#pragma unroll
      for (uint32_t lane = 1; lane < yoke_width; ++lane) total = YOKE_COMBINE(total, values[lane]);
    }
  }
  if (done == 0) total = yoke_value_at(start YOKE_ARGUMENTS);
  YOKE_UNROLL(YOKE_REST_UNROLLED)
  for (done = max(done, 1u); done < count; ++done)
    total = YOKE_COMBINE(total, yoke_value_at(start + done * step YOKE_ARGUMENTS));
  return total;
}

#else

// Places beyond `count` repeat the first element, so that no load waits for a branch.
YOKE_FUNCTION yoke_value yoke_fold_unit(uint64_t start, uint32_t count, uint64_t step,
                                        bool is_packed YOKE_PARAMETERS) {
  if (YOKE_UNIT == YOKE_COMPUTED && count == 1) return yoke_value_at(start YOKE_ARGUMENTS);
  yoke_value values[yoke_batch];
  if (is_packed) {
    yoke_values_at(values, start YOKE_ARGUMENTS);
  } else {
#pragma unroll
    for (uint32_t i = 0; i < yoke_batch; ++i)
      values[i] = yoke_value_at(start + (i < count ? i : 0) YOKE_ARGUMENTS);
  }
  return yoke_pairwise(values, yoke_batch, is_packed ? yoke_batch : count YOKE_CAPTURED);
}

#endif

// The part of some lines that a group has in hand.
typedef struct {
  uint64_t yoke_corner;  // its first element
  uint64_t yoke_line_stride;
  uint64_t yoke_step;    // from one element of a line to the next
  uint64_t yoke_lowest;  // the elements that the device has
  uint64_t yoke_highest;
  uint32_t yoke_lines;   // that exist
  uint32_t yoke_length;  // in elements
  uint32_t yoke_unit_bits;
  uint32_t yoke_pitch_bits;
  uint32_t yoke_line_bits;
} yoke_tile_bounds;

typedef struct {
  uint64_t yoke_start;
  uint32_t yoke_count;  // 0 beyond the line's end
  uint32_t yoke_place;  // in the tile
} yoke_unit;

// Neighbouring slots get neighbours in memory. A unit outside the launch gets an element that is safe to
// read.
YOKE_FUNCTION yoke_unit yoke_unit_at(yoke_tile_bounds tile, uint32_t slot) {
  const uint32_t line =
      yoke_by_column ? slot & ((1u << tile.yoke_line_bits) - 1) : slot >> tile.yoke_pitch_bits;
  const uint32_t number =
      yoke_by_column ? slot >> tile.yoke_line_bits : slot & ((1u << tile.yoke_pitch_bits) - 1);
  const uint32_t offset = number << tile.yoke_unit_bits;
  const uint64_t start = tile.yoke_corner + (yoke_by_column ? line + offset * tile.yoke_step
                                                            : line * tile.yoke_line_stride + offset);
  const bool exists = offset < tile.yoke_length;
  const bool is_held =
      exists && line < tile.yoke_lines && start >= tile.yoke_lowest && start < tile.yoke_highest;
  const yoke_unit found = {is_held ? start : tile.yoke_lowest,
                           is_held  ? min(1u << tile.yoke_unit_bits, tile.yoke_length - offset)
                           : exists ? 1u
                                    : 0u,
                           (line << tile.yoke_pitch_bits) + number};
  return found;
}

enum { yoke_loads = yoke_slots / yoke_group_size };

// A work-item's units of a tile, which are whole, all loaded before any is stored. In a dense tile each
// follows the one before.
YOKE_FUNCTION void yoke_load_packs(yoke_value* totals, yoke_tile_bounds tile, uint32_t item, bool is_dense,
                                   bool is_packed YOKE_PARAMETERS) {
  YOKE_UNROLL_ON_NVIDIA for (uint32_t i = 0; i < yoke_loads; ++i) {
    const uint64_t start = is_dense ? tile.yoke_corner + item * yoke_width + i * yoke_group_size * yoke_width
                                    : yoke_unit_at(tile, item + i * yoke_group_size).yoke_start;
    totals[i] = yoke_fold_unit(start, yoke_width, 1, is_packed YOKE_ARGUMENTS);
  }
}

// The same for units that are not whole packs. One beyond its line's end gives a total that nobody uses.
YOKE_FUNCTION void yoke_load_units(yoke_value* totals, yoke_tile_bounds tile, uint32_t item YOKE_PARAMETERS) {
  YOKE_UNROLL_ON_NVIDIA for (uint32_t i = 0; i < yoke_loads; ++i) {
    const yoke_unit own = yoke_unit_at(tile, item + i * yoke_group_size);
    totals[i] = yoke_fold_unit(own.yoke_start, own.yoke_count, 1, false YOKE_ARGUMENTS);
  }
}

// Few groups leave the registers for all of a tile's loads. Short lines need the groups more.
#if defined(YOKE_STREAMS_ONE_LINE) && YOKE_IS_LIGHT
#define YOKE_ROOM YOKE_DETAIL_ROOM_FOR(4, yoke_group_size)
#else
#define YOKE_ROOM
#endif

YOKE_KERNEL void YOKE_ROOM yoke_reduce(YOKE_PIECE, uint64_t lowest, uint64_t highest, uint64_t lines,
                                       uint64_t length, uint64_t blocks_a_line, uint64_t first_group,
                                       uint64_t groups_across, uint64_t scratch_a_group, uint64_t unit_bits,
                                       uint64_t block_bits, uint64_t pitch_bits YOKE_PARAMETERS) {
  YOKE_TILE(tile, yoke_slots + yoke_slots / 2, yoke_scratch + group_id() * scratch_a_group);
#ifdef YOKE_STREAMS_ONE_LINE
  YOKE_SHARED yoke_value stack[32];
#else
  YOKE_GLOBAL yoke_value* const stack = yoke_scratch + group_id() * scratch_a_group + yoke_tile_in_scratch;
#endif
  const uint32_t levels = min(pitch_bits, block_bits);
  const uint32_t line_bits = YOKE_SLOT_BITS - (uint32_t)pitch_bits;
  const uint64_t major = yoke_row_of(first_group + group_id(), groups_across);
  const uint64_t minor = first_group + group_id() - major * groups_across;
  const uint64_t first_line = (yoke_by_column ? minor : major) << line_bits;
  const uint64_t span = 1ul << (max(pitch_bits, block_bits) + unit_bits);
  const uint64_t begin = (yoke_by_column ? major : minor) * span;
  const uint64_t end = min(begin + span, length);
  const uint32_t tile_length = 1u << (pitch_bits + unit_bits);
  const bool are_lines_aligned =
      is_aligned && (lines == 1 || length % yoke_width == 0) && 1u << unit_bits >= yoke_width;

  uint32_t turn = 0;
  for (uint64_t along = begin; along < end; along += tile_length, ++turn) {
    const yoke_tile_bounds bounds = {
        yoke_by_column ? along * lines + first_line : first_line * length + along,
        length,
        yoke_by_column ? lines : 1,
        lowest,
        highest,
        (uint32_t)min(lines - first_line, 1ul << line_bits),
        (uint32_t)min(end - along, (uint64_t)tile_length),
        (uint32_t)unit_bits,
        (uint32_t)pitch_bits,
        line_bits};
#if YOKE_UNIT == YOKE_LOADED && YOKE_IS_LIGHT
    const bool is_packed =
        are_lines_aligned && bounds.yoke_length % yoke_width == 0 && lowest + yoke_width <= highest;
    const bool is_dense = 1u << unit_bits == yoke_width && bounds.yoke_length == tile_length &&
                          (line_bits == 0 || length == tile_length) && bounds.yoke_corner >= lowest &&
                          bounds.yoke_corner + yoke_slots * yoke_width <= highest;
#pragma unroll 1
    YOKE_DETAIL_SHARE_OUT(item, yoke_group_size) {
      yoke_value totals[yoke_loads];
      if (is_dense && is_packed) {
        yoke_load_packs(totals, bounds, item, true, true YOKE_ARGUMENTS);
      } else if (is_dense) {
        yoke_load_packs(totals, bounds, item, true, false YOKE_ARGUMENTS);
      } else if (is_packed) {
        yoke_load_packs(totals, bounds, item, false, true YOKE_ARGUMENTS);
      } else {
        yoke_load_units(totals, bounds, item YOKE_ARGUMENTS);
      }
#pragma unroll
      for (uint32_t i = 0; i < yoke_loads; ++i) tile[item + i * yoke_group_size] = totals[i];
    }
#else
#pragma unroll 1
    YOKE_DETAIL_SHARE_OUT(slot, yoke_slots) {
      const yoke_unit own = yoke_unit_at(bounds, slot);
      const bool is_whole =
          YOKE_UNIT == YOKE_LEAF || (YOKE_UNIT == YOKE_LOADED && own.yoke_count == yoke_width);
      if (own.yoke_count != 0)
        tile[own.yoke_place] = yoke_fold_unit(own.yoke_start, own.yoke_count, bounds.yoke_step,
                                              is_whole && are_lines_aligned YOKE_ARGUMENTS);
    }
#endif
    group_barrier();

    uint32_t from = 0;
    uint32_t held = ((bounds.yoke_length - 1) >> unit_bits) + 1;  // by each line
    uint32_t level = 0;
#if YOKE_BY_FOURS
    for (; level + 2 <= levels; level += 2) {
      YOKE_DETAIL_SHARE_OUT(four, yoke_slots / 4 >> level) {
        const uint32_t in_line = 4 * four & ((1u << pitch_bits) - 1) >> level;
        if (in_line >= held) continue;
        yoke_value values[4];
#pragma unroll
        for (uint32_t i = 0; i < 4; ++i) values[i] = tile[from + 4 * four + i];
        tile[yoke_slots - from + four] = yoke_pairwise(values, 4, held - in_line YOKE_CAPTURED);
      }
      group_barrier();
      from = yoke_slots - from;
      held = (held + 3) / 4;
    }
#endif
    for (; level < levels; ++level) {
      YOKE_DETAIL_GROUP_HALVE(tile, from, yoke_slots - from, yoke_slots / 2 >> level,
                              ((1u << pitch_bits) - 1) >> level, held, YOKE_COMBINE)
      from = yoke_slots - from;
      held = (held + 1) / 2;
    }

    // A block of several tiles has a stack, with a total for each subtree that still lacks its right
    // neighbour.
    const bool is_last = along + tile_length >= end;
    const uint32_t result_bits = (uint32_t)pitch_bits - levels;
    YOKE_DETAIL_SHARE_OUT(result, yoke_slots >> levels) {
      const uint32_t line = result >> result_bits;
      const uint32_t in_line = result - (line << result_bits);
      const uint64_t number = (begin >> (block_bits + unit_bits)) + in_line;
      const uint64_t block =
          yoke_by_column ? number * lines + first_line + line : (first_line + line) * blocks_a_line + number;
      if (in_line >= held || line >= bounds.yoke_lines || block - first >= count) continue;
      yoke_value total = tile[from + result];
      uint32_t depth = 0;
      for (; is_last ? turn >> depth != 0 : (turn >> depth & 1) != 0; ++depth) {
        if (turn >> depth & 1) total = YOKE_COMBINE(stack[(depth << line_bits) + line], total);
      }
#ifdef YOKE_START
      if (is_last) total = YOKE_COMBINE(YOKE_START, total);
#endif
      if (is_last) YOKE_TOTALS[block] = total;
      if (!is_last) stack[(depth << line_bits) + line] = total;
    }
    group_barrier();
  }
}
