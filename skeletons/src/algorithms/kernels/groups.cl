// A group of up to 32 work-items folds one block's values by key, in their order, in a hash table. It takes
// an element for each work-item at a time, and the first that has some key folds all that have it.

// A slot is empty, or has just been claimed by the work-item of one less, or is settled.
enum { yoke_empty = 0, yoke_settled = 64 };

YOKE_KERNEL void yoke_groups(YOKE_PIECE, uint64_t size, uint64_t block, uint64_t sign, uint64_t infinity,
                             uint64_t last_positive YOKE_PARAMETERS) {
  YOKE_SHARED yoke_total totals[yoke_slots];
  YOKE_SHARED yoke_total values[yoke_group_size];
  YOKE_SHARED yoke_bits keys[yoke_slots];
  YOKE_SHARED yoke_rank ranks[yoke_group_size + yoke_slots];  // the work-items', and then the slots'
  YOKE_SHARED uint32_t states[yoke_slots];
  YOKE_SHARED uint32_t members[yoke_slots];  // a bit for each work-item
  YOKE_SHARED uint32_t found;
  YOKE_DETAIL_SHARE_OUT(slot, yoke_slots) states[slot] = members[slot] = 0;
  if (local_id() == 0) found = 0;
  group_barrier();

  const uint64_t number = first + group_id();
  const uint64_t end = min((number + 1) * block, size);
  yoke_value next = yoke_value_at(min(number * block + local_id(), end - 1) YOKE_ARGUMENTS);
  for (uint64_t at = number * block; at < end && found == 0; at += group_size()) {
    const yoke_value own = next;
    next = yoke_value_at(min(at + group_size() + local_id(), end - 1) YOKE_ARGUMENTS);
    union {
      yoke_key yoke_number;
      yoke_bits yoke_stored;
    } key;
    key.yoke_number = own.yoke_tag;
    const yoke_rank rank = YOKE_RANK(key.yoke_stored, sign, infinity, last_positive, 0);
    ranks[local_id()] = rank;
    values[local_id()] = own.yoke_value;
    group_barrier();

    uint32_t slot = (uint32_t)((uint64_t)rank * 0x9E3779B97F4A7C15ul >> 32) / (0x100000000ul / yoke_slots);
    uint32_t state = yoke_settled;
    bool has_slot = false;
    for (uint32_t probe = 0; at + local_id() < end && !has_slot; ++probe) {
      if (probe == yoke_slots) {
        atomic_or(&found, 2u * yoke_slots);
        break;
      }
      state = atomic_cmpxchg(&states[slot], (uint32_t)yoke_empty, local_id() + 1);
      has_slot =
          state == yoke_empty || ranks[state == yoke_settled ? yoke_group_size + slot : state - 1] == rank;
      slot = (slot + (has_slot ? 0 : 1)) % yoke_slots;
    }
    if (has_slot) atomic_or(&members[slot], 1u << local_id());
    group_barrier();

    uint32_t alike = has_slot ? members[slot] : 0;
    group_barrier();
    if ((alike & -alike) == 1u << local_id()) {
      yoke_total total = own.yoke_value;
      if (state == yoke_settled) {
        total = YOKE_COMBINE(totals[slot], total);
      } else {
        states[slot] = yoke_settled;
        keys[slot] = key.yoke_stored;
        ranks[yoke_group_size + slot] = rank;
      }
      while ((alike &= alike - 1) != 0)
        total = YOKE_COMBINE(total, values[YOKE_DETAIL_POPCOUNT(~alike & (alike - 1))]);
      totals[slot] = total;
      members[slot] = 0;
    }
    group_barrier();
  }

  // A count of more than the slots says that the table was full.
  group_barrier();
  YOKE_DETAIL_SHARE_OUT(slot, yoke_slots) {
    if (states[slot] == yoke_empty) continue;
    const uint64_t place = number * yoke_slots + atomic_add(&found, 1u) % yoke_slots;
    YOKE_KEYS[place] = keys[slot];
    YOKE_TOTALS[place] = totals[slot];
  }
  group_barrier();
  if (local_id() == 0) YOKE_COUNTS[number] = found;
}
