// Sub-groups: consecutive work-items that exchange values with no barrier. On an NVIDIA card one is a warp,
// of which a group's last may be short. Elsewhere it is a single work-item, so a kernel that asks for the
// size is right there too.

#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION)

YOKE_FUNCTION uint32_t subgroup_local_id(void) { return local_id() % 32; }
YOKE_FUNCTION uint32_t subgroup_id(void) { return local_id() / 32; }
YOKE_FUNCTION uint32_t subgroup_count(void) { return (group_size() + 31) / 32; }
YOKE_FUNCTION uint32_t subgroup_size(void) { return min(group_size() - 32 * subgroup_id(), 32u); }
YOKE_FUNCTION uint32_t yoke_subgroup_members(void) { return ~0u >> (32 - subgroup_size()); }

YOKE_FUNCTION uint32_t subgroup_ballot(bool vote) {
  uint32_t votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(votes)
               : "r"((uint32_t)vote), "r"(yoke_subgroup_members()));
  return votes;
}

YOKE_DETAIL_OVERLOAD uint32_t subgroup_shuffle(uint32_t value, uint32_t from) {
  uint32_t taken;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
               : "=r"(taken)
               : "r"(value), "r"(from < subgroup_size() ? from : subgroup_local_id()),
                 "r"(yoke_subgroup_members()));
  return taken;
}

#else

YOKE_FUNCTION uint32_t subgroup_local_id(void) { return 0; }
YOKE_FUNCTION uint32_t subgroup_id(void) { return local_id(); }
YOKE_FUNCTION uint32_t subgroup_count(void) { return group_size(); }
YOKE_FUNCTION uint32_t subgroup_size(void) { return 1; }
YOKE_FUNCTION uint32_t subgroup_ballot(bool vote) { return vote ? 1 : 0; }
YOKE_DETAIL_OVERLOAD uint32_t subgroup_shuffle(uint32_t value, uint32_t from) { return value; }

#endif

YOKE_FUNCTION bool subgroup_any(bool vote) { return subgroup_ballot(vote) != 0; }
YOKE_FUNCTION bool subgroup_all(bool vote) { return subgroup_ballot(!vote) == 0; }

YOKE_DETAIL_OVERLOAD uint64_t subgroup_shuffle(uint64_t value, uint32_t from) {
  const uint64_t high = subgroup_shuffle((uint32_t)(value >> 32), from);
  return high << 32 | subgroup_shuffle((uint32_t)value, from);
}

#define YOKE_DETAIL_SHUFFLE_AS(T, to_bits, from_bits)               \
  YOKE_DETAIL_OVERLOAD T subgroup_shuffle(T value, uint32_t from) { \
    return from_bits(subgroup_shuffle(to_bits(value), from));       \
  }
YOKE_DETAIL_SHUFFLE_AS(int32_t, (uint32_t), (int32_t))
YOKE_DETAIL_SHUFFLE_AS(int64_t, (uint64_t), (int64_t))
YOKE_DETAIL_SHUFFLE_AS(float, YOKE_DETAIL_BITS_OF_FLOAT, YOKE_DETAIL_FLOAT_OF_BITS)
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_DETAIL_SHUFFLE_AS(double, YOKE_DETAIL_BITS_OF_DOUBLE, YOKE_DETAIL_DOUBLE_OF_BITS)
#endif

#define subgroup_shuffle_up(value, by) subgroup_shuffle(value, subgroup_local_id() - (by))
#define subgroup_shuffle_down(value, by) subgroup_shuffle(value, subgroup_local_id() + (by))
#define subgroup_shuffle_xor(value, mask) subgroup_shuffle(value, subgroup_local_id() ^ (mask))
