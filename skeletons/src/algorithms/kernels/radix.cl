// One digit of a radix sort, from the least significant up. A group has a span of the keys.
// `yoke_radix_count` counts its digits, `yoke_radix_scan` sums each digit's counts, and `yoke_radix_move`
// moves its keys and values.

#define YOKE_RANK_PARAMETERS uint64_t sign, uint64_t infinity, uint64_t last_positive, uint64_t flip
#define YOKE_RANK_OF(key) YOKE_RANK(key, sign, infinity, last_positive, flip)
#define YOKE_DIGIT_OF(key) ((uint32_t)(YOKE_RANK_OF(key) >> (uint32_t)shift) & 255)

// A work-item's share of `count` things, which lie side by side.
#define YOKE_EACH_OWN(index, count)                                      \
  for (uint32_t index = local_id() * (((count) - 1) / group_size() + 1); \
       index < min((local_id() + 1) * (((count) - 1) / group_size() + 1), (uint32_t)(count)); ++index)

#if defined(YOKE_DIFFERENCES)

// It also notes the bits in which a rank differs from the first, since other digits need no pass.
YOKE_KERNEL void yoke_radix_count(YOKE_PIECE, uint64_t size, uint64_t span, uint64_t shift,
                                  YOKE_RANK_PARAMETERS YOKE_PARAMETERS) {
  YOKE_SHARED uint32_t counts[256];
  YOKE_SHARED uint32_t differences[2];
  YOKE_DETAIL_SHARE_OUT(digit, 256) counts[digit] = 0;
  YOKE_DETAIL_SHARE_OUT(word, 2) differences[word] = 0;
  group_barrier();

  const uint32_t begin = group_id() * span;
  const uint32_t length = min(size - begin, span);
  const yoke_rank first_rank = YOKE_RANK_OF(YOKE_KEYS[0]);
  yoke_rank differing = 0;
#pragma unroll 8
  YOKE_DETAIL_SHARE_OUT(i, length) {
    const yoke_value key = YOKE_KEYS[begin + i];
    differing |= YOKE_RANK_OF(key) ^ first_rank;
    atomic_add(&counts[YOKE_DIGIT_OF(key)], 1u);
  }
  atomic_or(&differences[0], (uint32_t)differing);
  if (sizeof(yoke_value) > 4) atomic_or(&differences[1], (uint32_t)((uint64_t)differing >> 32));
  group_barrier();
  YOKE_DETAIL_SHARE_OUT(digit, 256) YOKE_COUNTS[digit * group_count() + group_id()] = counts[digit];
  if (local_id() == 0) YOKE_DIFFERENCES[group_id()] = (uint64_t)differences[1] << 32 | differences[0];
}

#elif defined(YOKE_COUNTS)

// A group has one digit. After all digits' starts come their totals.
YOKE_KERNEL void yoke_radix_scan(YOKE_PIECE, uint64_t spans YOKE_PARAMETERS) {
  YOKE_SHARED uint32_t room[yoke_room_to_count];
  const uint32_t row = group_id() * (uint32_t)spans;
  uint32_t own = 0;
  YOKE_EACH_OWN(i, (uint32_t)spans) own += YOKE_COUNTS[row + i];
  uint32_t before;
  uint32_t total;
  YOKE_COUNT_OFF(before, total, own, room)
  YOKE_EACH_OWN(i, (uint32_t)spans) {
    YOKE_STARTS[row + i] = before;
    before += YOKE_COUNTS[row + i];
  }
  if (local_id() == 0) YOKE_STARTS[256 * spans + group_id()] = total;
}

#else

#define YOKE_EACH_TURN YOKE_UNROLL_ON_NVIDIA for (uint32_t turn = 0; turn < yoke_rounds; ++turn)

// A large value stays where it is, and its place in the tile goes through group memory in its stead.
#ifdef YOKE_STAGES_VALUES
#define YOKE_TO_STAGE(index) YOKE_VALUES[tile + (index)]
#define YOKE_FROM_STAGE(own) (own)
#else
#define YOKE_TO_STAGE(index) (index)
#define YOKE_FROM_STAGE(own) YOKE_VALUES[tile + (own)]
#endif

// A team takes `yoke_rounds` rows of the tile, a key to a member, and its members find who has the same digit
// by setting their bits in a word for that digit. The tile is put in order in group memory, so that the
// stores lie side by side.
YOKE_KERNEL void yoke_radix_move(YOKE_PIECE, uint64_t size, uint64_t span, uint64_t shift,
                                 YOKE_RANK_PARAMETERS YOKE_PARAMETERS) {
  YOKE_SHARED union {
    uint32_t members[yoke_teams * 256];
    yoke_value keys[yoke_rounds * yoke_group_size];
    yoke_staged values[yoke_rounds * yoke_group_size];
  } in_turn;
  YOKE_SHARED uint16_t team_counts[yoke_teams * 256];
  YOKE_SHARED uint32_t next[256];    // where the next key with that digit goes
  YOKE_SHARED uint32_t shifts[256];  // from such a key's place in the tile to there
  YOKE_SHARED uint32_t room[yoke_room_to_count];
  const uint32_t team_size = min((uint32_t)32, group_size());
  const uint32_t member = local_id() % team_size;
  const uint32_t own_words = local_id() / team_size * 256;
  const uint32_t own_first = (local_id() - member) * yoke_rounds + member;

  uint32_t own_count = 0;
  uint32_t before;
  uint32_t unused;
  YOKE_EACH_OWN(digit, 256) own_count += YOKE_STARTS[256 * group_count() + digit];
  YOKE_COUNT_OFF(before, unused, own_count, room)
  YOKE_EACH_OWN(digit, 256) {
    next[digit] = before + YOKE_STARTS[digit * group_count() + group_id()];
    before += YOKE_STARTS[256 * group_count() + digit];
  }

  const uint32_t end = min((group_id() + 1) * span, size);
  for (uint32_t tile = group_id() * span; tile < end; tile += yoke_rounds * group_size()) {
    // Beyond the end the last key is repeated, with the last digit.
    const uint32_t length = min(end - tile, yoke_rounds * group_size());
    yoke_value keys[yoke_rounds];
    uint32_t places[yoke_rounds];
    YOKE_EACH_TURN keys[turn] = YOKE_KEYS[tile + min(own_first + turn * team_size, length - 1)];
    YOKE_DETAIL_SHARE_OUT(i, yoke_teams * 256) in_turn.members[i] = team_counts[i] = 0;
    group_barrier();

    YOKE_EACH_TURN {
      const uint32_t word =
          own_words + (own_first + turn * team_size < length ? YOKE_DIGIT_OF(keys[turn]) : 255);
      atomic_or(&in_turn.members[word], 1u << member);
      yoke_team_barrier();
      const uint32_t alike = in_turn.members[word];
      const uint32_t earlier = team_counts[word] + YOKE_DETAIL_POPCOUNT(alike & ((1u << member) - 1));
      places[turn] = word << 16 | earlier;
      yoke_team_barrier();
      if (alike >> member == 1) {
        team_counts[word] = earlier + 1;
        in_turn.members[word] = 0;
      }
      yoke_team_barrier();
    }
    group_barrier();

    own_count = 0;
    YOKE_EACH_OWN(digit, 256) {
#pragma unroll
      for (uint32_t team = 0; team < yoke_teams; ++team) own_count += team_counts[team * 256 + digit];
    }
    YOKE_COUNT_OFF(before, unused, own_count, room)
    YOKE_EACH_OWN(digit, 256) {
      shifts[digit] = next[digit] - before;
#pragma unroll
      for (uint32_t team = 0; team < yoke_teams; ++team) {
        const uint32_t own = team_counts[team * 256 + digit];
        team_counts[team * 256 + digit] = before;
        before += own;
      }
      next[digit] = shifts[digit] + before;
    }
    group_barrier();

    YOKE_EACH_TURN {
      places[turn] = team_counts[places[turn] >> 16] + (places[turn] & 0xFFFF);
      in_turn.keys[places[turn]] = keys[turn];
    }
#ifdef YOKE_VALUES
    yoke_staged values[yoke_rounds];
    YOKE_EACH_TURN values[turn] = YOKE_TO_STAGE(min(own_first + turn * team_size, length - 1));
#endif
    group_barrier();

    uint32_t targets[yoke_rounds];
    YOKE_EACH_TURN {
      const uint32_t place = turn * group_size() + local_id();
      const yoke_value key = in_turn.keys[place];
      targets[turn] = shifts[YOKE_DIGIT_OF(key)] + place;
      if (place < length) YOKE_SORTED_KEYS[targets[turn]] = key;
    }
    group_barrier();
#ifdef YOKE_VALUES
    YOKE_EACH_TURN in_turn.values[places[turn]] = values[turn];
    group_barrier();
    YOKE_EACH_TURN {
      const uint32_t place = turn * group_size() + local_id();
      if (place < length) YOKE_SORTED_VALUES[targets[turn]] = YOKE_FROM_STAGE(in_turn.values[place]);
    }
    group_barrier();
#endif
  }
}

#endif
