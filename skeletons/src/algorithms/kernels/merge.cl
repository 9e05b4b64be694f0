// Merging by merge path (Odeh and others, 2012), and the merge sort that is made of it.
//
// The keys are *pairs* of sorted runs, a and b. A pair begins at each multiple of `span`, and its a has `run`
// keys. The *split* of a position in a merged pair is how many keys before it came from a. A comparison that
// is no order can give splits that overlap. Each set of splits is therefore checked, and if it fails, b
// simply follows a. Indices are signed, since Oclgrind cannot run what unsigned ones compile to.

#define YOKE_PAIR_OF(position, size, run, span, type)            \
  const type pair = (position) / (span) * (span);                \
  const type pair_size = min((type)(size) - pair, (type)(span)); \
  const type a_size = min(pair_size, (type)(run));

// Sets `split` for the position `wanted` within a pair. `a` and `b` give a key of either run by its index.
#define YOKE_FIND_SPLIT(split, wanted, type, a, b)                    \
  split = (wanted) - min((type)(wanted), (type)(pair_size - a_size)); \
  for (type high = min((type)(wanted), a_size); split < high;) {      \
    const type middle = (split + high) / 2;                           \
    if (YOKE_LESS(b((wanted) - 1 - middle), a(middle))) {             \
      high = middle;                                                  \
    } else {                                                          \
      split = middle + 1;                                             \
    }                                                                 \
  }

#define YOKE_IN_A(index) YOKE_A[pair + (index)]
#define YOKE_IN_B(index) YOKE_B[pair + a_size + (index) - b_first]

// Each work-item that `takes_part` puts the split of the tile `number` in `splits`, and returns whether that
// fits the next one's. A group's last work-item is only there to be checked against.
YOKE_FUNCTION bool yoke_find_splits(YOKE_LOCAL int64_t* splits, bool takes_part, int64_t number, int64_t tile,
                                    int64_t size, int64_t run, int64_t span,
                                    int64_t b_first YOKE_PARAMETERS) {
  const int64_t position = min(number * tile, size - 1);
  YOKE_PAIR_OF(position, size, run, span, int64_t)
  int64_t split;
  YOKE_FIND_SPLIT(split, takes_part ? position - pair : 0, int64_t, YOKE_IN_A, YOKE_IN_B)
  splits[local_id()] = split;
  group_barrier();
  if (!takes_part || number * tile >= size || local_id() + 1 == group_size()) return true;
  const int64_t left = pair + pair_size - position;
  const int64_t taken = (left > tile ? splits[local_id() + 1] : a_size) - split;
  return taken >= 0 && taken <= min(left, tile);
}

#undef YOKE_IN_A
#undef YOKE_IN_B

#ifdef YOKE_NEW_SPLITS

// The split at the start of each tile, after a word that is set once a check fails.
YOKE_KERNEL void yoke_merge_splits(YOKE_PIECE, int64_t size, int64_t run, int64_t span, int64_t b_first,
                                   int64_t tile YOKE_PARAMETERS) {
  YOKE_SHARED int64_t splits[yoke_group_size];
  const int64_t number = (int64_t)group_id() * (group_size() - 1) + local_id();
  if (!yoke_find_splits(splits, true, number, tile, size, run, span, b_first YOKE_ARGUMENTS))
    atomic_or((YOKE_GLOBAL uint32_t*)YOKE_NEW_SPLITS, 1u);
  if (number * tile < size && local_id() + 1 < group_size()) YOKE_NEW_SPLITS[1 + number] = splits[local_id()];
}

#else

// A tile is a's keys from `a_begin` and then b's from `b_begin`. What moves through group memory is an
// *entry*: a small key itself, and its place in the tile if it is large or has a value.
#define YOKE_FROM_TILE(a, b, place) \
  (*((place) < from_a ? (a) + a_begin + (place) : (b) + (b_begin - from_a) + (place)))

#ifdef YOKE_HOLDS_KEYS
#define YOKE_IF_KEYS(text) text
#define YOKE_KEY_OF(key, place) (key)
#else
#define YOKE_IF_KEYS(text)
#define YOKE_KEY_OF(key, place) YOKE_FROM_TILE(YOKE_A, YOKE_B, (int32_t)(place))
#endif
#if defined(YOKE_VALUES) || !defined(YOKE_HOLDS_KEYS)
#define YOKE_IF_PLACES(text) text
#else
#define YOKE_IF_PLACES(text)
#endif

// An entry called `x` is the variables `x_key` and `x_place`, which may be arrays.
#define YOKE_DECLARE(memory, entry, length) \
  YOKE_IF_KEYS(memory yoke_value entry##_key length;) YOKE_IF_PLACES(memory uint16_t entry##_place length;)
#define YOKE_COPY(to, i, from, j)                                                           \
  {                                                                                         \
    YOKE_IF_KEYS(to##_key i = from##_key j;) YOKE_IF_PLACES(to##_place i = from##_place j;) \
  }
#define YOKE_KEY(entry, i) YOKE_KEY_OF(entry##_key i, entry##_place i)

#define YOKE_IN_A(index) YOKE_KEY(all, [pair + (index)])
#define YOKE_IN_B(index) YOKE_KEY(all, [pair + a_size + (index)])
#define YOKE_EACH_ITEM(item) YOKE_UNROLL_ON_NVIDIA for (int32_t item = 0; item < yoke_items; ++item)

// A group makes one tile of the results, and a work-item `yoke_items` of those. With splits it merges its
// tile's two pieces; with none it sorts the tile.
YOKE_KERNEL void YOKE_DETAIL_ROOM_FOR(yoke_groups, yoke_group_size)
    yoke_merge_tiles(YOKE_PIECE, int64_t size, int64_t whole_run, int64_t whole_span,
                     int64_t b_first YOKE_PARAMETERS) {
  YOKE_DECLARE(YOKE_SHARED, all, [yoke_items * yoke_group_size + 1]);
  YOKE_SHARED int64_t splits[yoke_group_size];
  YOKE_SHARED uint32_t is_broken;
  const int32_t tile = yoke_items * group_size();
  const int64_t position = (int64_t)group_id() * tile;
  const int32_t length = min(size - position, (int64_t)tile);
  const int32_t own_first = min((int32_t)local_id() * yoke_items, length - 1);
  const int32_t own_count = length - (int32_t)local_id() * yoke_items;  // or `yoke_items`, if that is less
  int64_t a_begin = position;
  int64_t b_begin = 0;
  int32_t from_a = length;
#ifdef YOKE_SPLITS
  {
    YOKE_PAIR_OF(position, size, whole_run, whole_span, int64_t)
    const int64_t done = position - pair;
    int64_t found;
    int64_t next_found;
    bool was_broken;
    // With few tiles, each group finds all of its pair's splits, which saves a launch.
    if (group_count() < group_size()) {
      if (local_id() == 0) is_broken = 0;
      const int64_t apart = (int64_t)local_id() * tile - pair;
      if (!yoke_find_splits(splits, apart >= 0 && apart < pair_size, local_id(), tile, size, whole_run,
                            whole_span, b_first YOKE_ARGUMENTS))
        atomic_or(&is_broken, 1u);
      group_barrier();
      found = splits[group_id()];
      next_found = splits[group_id() + 1];
      was_broken = is_broken;
      group_barrier();
    } else {
      found = YOKE_SPLITS[1 + group_id()];
      next_found = YOKE_SPLITS[min(2 + group_id(), group_count())];
      was_broken = YOKE_SPLITS[0] != 0;
    }
    const int64_t split = was_broken ? min(done, a_size) : found;
    from_a = (was_broken || done + tile >= pair_size ? min(done + tile, a_size) : next_found) - split;
    a_begin = pair + split;
    b_begin = pair + a_size + done - split - b_first;
  }
#endif

  // Beyond the end, the last is repeated.
  YOKE_DECLARE(, own, [yoke_items]);
  YOKE_EACH_ITEM(item) {
    const int32_t place = min((int32_t)(item * group_size() + local_id()), length - 1);
    YOKE_IF_KEYS(own_key[item] = YOKE_FROM_TILE(YOKE_A, YOKE_B, place);)
    YOKE_IF_PLACES(own_place[item] = place;)
  }
  YOKE_EACH_ITEM(item) YOKE_COPY(all, [item * group_size() + local_id()], own, [item]);
  if (local_id() == 0) {
    is_broken = 0;
    YOKE_COPY(all, [tile], own, [0]);
  }
  group_barrier();

#ifdef YOKE_SPLITS
  for (int32_t run = from_a, span = tile; span == tile; span *= 2) {
#else
  // An odd-even transposition sort.
  YOKE_EACH_ITEM(item) YOKE_COPY(own, [item], all, [local_id() * yoke_items + item]);
  YOKE_EACH_ITEM(turn) {
    YOKE_EACH_ITEM(item) {
      if ((item + turn) % 2 != 0 || item + 1 == yoke_items) continue;
      if (!(item + 1 < own_count && YOKE_LESS(YOKE_KEY(own, [item + 1]), YOKE_KEY(own, [item])))) continue;
      YOKE_DECLARE(, spare, );
      YOKE_COPY(spare, , own, [item]);
      YOKE_COPY(own, [item], own, [item + 1]);
      YOKE_COPY(own, [item + 1], spare, );
    }
  }
  YOKE_EACH_ITEM(item) YOKE_COPY(all, [local_id() * yoke_items + item], own, [item]);
  group_barrier();
#pragma unroll 1
  for (int32_t run = yoke_items, span = 2 * run; run < length; run *= 2, span *= 2) {
#endif
    YOKE_PAIR_OF(own_first, length, run, span, int32_t)
    const int32_t done = own_first - pair;
    int32_t i;
    YOKE_FIND_SPLIT(i, done, int32_t, YOKE_IN_A, YOKE_IN_B)
    int32_t j = pair + a_size + done - i;
    i += pair;
    splits[local_id()] = i;
    group_barrier();

    const int32_t a_end = pair + a_size;
    const int32_t b_end = pair + pair_size;
    YOKE_DECLARE(, a, );
    YOKE_DECLARE(, b, );
    YOKE_COPY(a, , all, [i]);
    YOKE_COPY(b, , all, [j]);
    YOKE_EACH_ITEM(item) {
      const bool takes_b = j < b_end & (i >= a_end | (bool)YOKE_LESS(YOKE_KEY(b, ), YOKE_KEY(a, )));
      if (takes_b) {
        YOKE_COPY(own, [item], b, );
        ++j;
        YOKE_COPY(b, , all, [j]);
      } else {
        YOKE_COPY(own, [item], a, );
        ++i;
        YOKE_COPY(a, , all, [min(i, tile)]);
      }
    }
    if (done + yoke_items < pair_size && i != splits[local_id() + 1]) atomic_or(&is_broken, 1u);
    group_barrier();
    if (!is_broken) {
      YOKE_EACH_ITEM(item) YOKE_COPY(all, [local_id() * yoke_items + item], own, [item]);
    }
    group_barrier();
  }

  YOKE_EACH_ITEM(item) {
    const int32_t to = item * group_size() + local_id();
    if (to >= length) continue;
    YOKE_MERGED_KEYS[position + to] = YOKE_KEY(all, [to]);
#ifdef YOKE_VALUES
    YOKE_MERGED_VALUES[position + to] = YOKE_FROM_TILE(YOKE_VALUES, YOKE_VALUES, (int32_t)all_place[to]);
#endif
  }
}

#endif
