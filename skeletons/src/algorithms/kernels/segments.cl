// A group folds the segments that end in one block; or, for `is_tail`, only what the block has of the segment
// that goes on after it. It loads a tile, builds the tree of segment_fold.hpp over it, and gives each
// work-item a segment.

// Every eighth place stays empty, so that a node's children and the next node's lie in different banks.
#define YOKE_PADDED(index) ((index) + (index) / 8)
#define YOKE_NODE(index) nodes[YOKE_PADDED(index)]
#define YOKE_END_OF(row) ((row) + 1 < rows ? (uint64_t)YOKE_OFFSETS[(row) + 1] : last)

// A search for the first row whose segment ends after a position. Each step tries `yoke_probes` rows at once.
enum { yoke_probes = 64 };

typedef struct {
  uint64_t yoke_low;
  uint64_t yoke_high;
} yoke_rows;

#define YOKE_STRIDE_IN(rows) (((rows).yoke_high - (rows).yoke_low) / yoke_probes + 1)

YOKE_FUNCTION bool yoke_ends_by(uint64_t position, yoke_rows left, uint32_t probe, uint64_t rows,
                                uint64_t last YOKE_PARAMETERS) {
  const uint64_t row = left.yoke_low + (probe + 1) * YOKE_STRIDE_IN(left) - 1;
  return row < left.yoke_high && YOKE_END_OF(row) <= position;
}

YOKE_FUNCTION yoke_rows yoke_after_probes(yoke_rows left, uint32_t ended) {
  const uint64_t low = left.yoke_low + ended * YOKE_STRIDE_IN(left);
  const yoke_rows fewer = {low, min(left.yoke_high, low + YOKE_STRIDE_IN(left) - 1)};
  return fewer;
}

// Combines the largest nodes from `at` to `stop` into the total. Returns whether there is one.
YOKE_FUNCTION bool yoke_fold_nodes(YOKE_LOCAL const yoke_value* nodes, uint32_t at, uint32_t stop,
                                   yoke_value* total, bool has_total YOKE_CAPTURES) {
  while (at < stop) {
    uint32_t shift = 0;
    uint32_t level = 0;
#pragma unroll
    for (uint32_t wider = 3; yoke_tile >> wider != 0; wider += 3) {
      const bool fits = (at & ((1u << wider) - 1)) == 0 & stop - at >= 1u << wider;
      level += fits ? yoke_tile >> (wider - 3) : 0;
      shift = fits ? wider : shift;
    }
    // Those that have one parent lie side by side.
    YOKE_LOCAL const yoke_value* const siblings = &YOKE_NODE(level + (at >> shift));
    const uint32_t count = min(8 - (at >> shift) % 8, (stop - at) >> shift);
    *total = has_total ? YOKE_COMBINE(*total, siblings[0]) : siblings[0];
    has_total = true;
    YOKE_UNROLL(YOKE_FOLDS)
    for (uint32_t i = 1; i < 8; ++i) {
      if (i < count) *total = YOKE_COMBINE(*total, siblings[i]);
    }
    at += count << shift;
  }
  return has_total;
}

YOKE_KERNEL void YOKE_DETAIL_ROOM_FOR(yoke_groups, yoke_group_size)
    yoke_segments(YOKE_PIECE, uint64_t block, uint64_t rows, uint64_t last, uint64_t first_row,
                  uint64_t last_row, uint64_t has_start YOKE_PARAMETERS) {
  YOKE_SHARED yoke_value nodes[yoke_tile + yoke_tile / 3 + 1];
  YOKE_SHARED yoke_value open_total;
  YOKE_SHARED uint64_t open_row;
  YOKE_SHARED uint32_t ended;
  const uint64_t number = first + group_id();
  const uint64_t block_begin = number * block;
  const uint64_t block_end = block_begin + block;

  // The rows that go on after the block's end, and after its beginning.
  yoke_rows at_end = {first_row, last_row};
  yoke_rows at_begin = {first_row, yoke_is_tail || number == 0 ? first_row : last_row};
  if (local_id() == 0) ended = 0;
  group_barrier();
  for (uint32_t before = 0; at_end.yoke_low < at_end.yoke_high || at_begin.yoke_low < at_begin.yoke_high;) {
    YOKE_DETAIL_SHARE_OUT(probe, 2 * yoke_probes) {
      const bool is_for_end = probe < yoke_probes;
      if (yoke_ends_by(is_for_end ? block_end : block_begin, is_for_end ? at_end : at_begin,
                       probe % yoke_probes, rows, last YOKE_ARGUMENTS))
        atomic_add(&ended, is_for_end ? 1u : 1u << 16);
    }
    group_barrier();
    at_end = yoke_after_probes(at_end, (ended - before) & 0xFFFF);
    at_begin = yoke_after_probes(at_begin, (ended - before) >> 16);
    before = ended;
    group_barrier();
  }
  const uint64_t going_on = at_end.yoke_low;
  uint64_t row = yoke_is_tail ? going_on : at_begin.yoke_low;
  const uint64_t row_end = yoke_is_tail ? min(going_on + 1, rows) : going_on;
  const uint64_t row_begin = row < row_end ? (uint64_t)YOKE_OFFSETS[row] : block_end;
  const uint64_t begin = clamp(row_begin, block_begin, block_end);
  const uint64_t end = yoke_is_tail || row == row_end ? block_end : YOKE_END_OF(row_end - 1);

  // What comes before the first segment's next element. Only the first work-item uses it.
  yoke_value carry = YOKE_START;
  bool has_carry = has_start;
#ifdef YOKE_TAILS
  for (uint64_t earlier = yoke_row_of(row_begin, block); earlier < number; earlier += yoke_tile) {
    const uint32_t held = min(number - earlier, (uint64_t)yoke_tile);
    YOKE_DETAIL_SHARE_OUT(i, held) nodes[i] = YOKE_TAILS[earlier + i];
    group_barrier();
    for (uint32_t i = 0; i < (local_id() == 0 ? held : 0); ++i) {
      carry = has_carry ? YOKE_COMBINE(carry, nodes[i]) : nodes[i];
      has_carry = true;
    }
    group_barrier();
  }
#endif

  const uint64_t first_tile = begin / yoke_tile * yoke_tile;
  const uint64_t tiles =
      row == row_end ? 0 : max((end - first_tile + yoke_tile - 1) / yoke_tile, (uint64_t)1);
  if (yoke_is_tail && tiles == 0 && local_id() == 0) YOKE_TOTALS[number] = carry;
  for (uint64_t tile = first_tile; tile < first_tile + tiles * yoke_tile; tile += yoke_tile) {
    const uint32_t low = tile == first_tile ? begin % yoke_tile : 0;
    const uint32_t high = min(end - tile, (uint64_t)yoke_tile);
    uint64_t own = row + local_id();
    uint64_t own_begin = own == row || own >= row_end ? tile + low : (uint64_t)YOKE_OFFSETS[own];
    uint64_t own_end = yoke_is_tail || own >= row_end ? end : YOKE_END_OF(own);
    if (YOKE_ON_NVIDIA && is_aligned && yoke_loads != 0 &&
        high - low == yoke_tile) {  // PoCL 5.0 crashes on it
#pragma unroll 1
      YOKE_DETAIL_SHARE_OUT(item, yoke_group_size) {
        yoke_value values[yoke_loads * yoke_width + 1];
#pragma unroll
        for (uint32_t i = 0; i < yoke_loads; ++i)
          yoke_values_at(values + i * yoke_width,
                         tile + (item + i * yoke_group_size) * yoke_width YOKE_ARGUMENTS);
#pragma unroll
        for (uint32_t i = 0; i < yoke_loads * yoke_width; ++i)
          (&YOKE_NODE(
              item *
              yoke_width))[YOKE_PADDED(i / yoke_width * yoke_group_size * yoke_width + i % yoke_width)] =
              values[i];
      }
    } else {
      YOKE_UNROLL(YOKE_FOLDS)
      for (uint32_t i = low + local_id(); i < high; i += group_size())
        YOKE_NODE(i) = yoke_value_at(tile + i YOKE_ARGUMENTS);
    }
    group_barrier();
    YOKE_UNROLL_ON_NVIDIA
    for (uint32_t shift = 3, below = 0; yoke_tile >> shift != 0;
         below += yoke_tile >> (shift - 3), shift += 3) {
      YOKE_SHARE_OUT_UNROLLED(i, yoke_tile >> shift) {
        if (i << shift < low || (i + 1) << shift > high) continue;
        YOKE_LOCAL const yoke_value* const children = &YOKE_NODE(below) + 9 * i;
        yoke_value total = children[0];
#pragma unroll
        for (uint32_t child = 1; child < 8; ++child) total = YOKE_COMBINE(total, children[child]);
        YOKE_NODE(below + (yoke_tile >> (shift - 3)) + i) = total;
      }
      group_barrier();
    }

    while (own < row_end && own_begin <= tile + high) {
      yoke_value total = own == row ? carry : YOKE_START;
      const bool has_total = yoke_fold_nodes(nodes, own_begin - tile, min(own_end - tile, (uint64_t)high),
                                             &total, own == row ? has_carry : has_start YOKE_CAPTURED);
      if (own_end <= tile + high) {
        YOKE_TOTALS[yoke_is_tail ? number : own] = total;
      } else {
        open_total = total;
        open_row = 2 * own + (has_total ? 1 : 0);
      }
      own += group_size();
      if (own >= row_end || own_end > tile + high) break;
      own_begin = YOKE_OFFSETS[own];
      own_end = YOKE_END_OF(own);
    }
    group_barrier();
    if (tile + high < end) {
      carry = open_total;
      has_carry = open_row % 2;
      row = open_row / 2;
    }
  }
}
