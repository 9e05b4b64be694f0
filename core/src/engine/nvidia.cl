// What a pass's kernel can do faster on an NVIDIA card, through CUDA or OpenCL. A *team* is up to 32
// consecutive work-items, which on such a card are a warp. Elsewhere the whole group keeps in step, so all of
// its work-items must reach each of these.

#if (defined(__CUDACC__) || defined(__NV_CL_C_VERSION)) && yoke_group_size >= 32 && yoke_group_size <= 256

#define YOKE_ON_NVIDIA 1

// Every kernel can have groups of that size there, so loops over a group can be unrolled.
#define group_size() ((uint32_t)yoke_group_size)
#define local_id() (local_id() % yoke_group_size)

// For a loop that other compilers would take minutes to unroll.
#define YOKE_UNROLL_ON_NVIDIA YOKE_UNROLL(32)

YOKE_FUNCTION void yoke_team_barrier(void) { asm volatile("bar.warp.sync 0xffffffff;" : : : "memory"); }

YOKE_FUNCTION uint32_t yoke_sum_in_team(uint32_t own) {
#pragma unroll
  for (uint32_t step = 1; step < 32; step *= 2) {
    uint32_t left;
    asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;" : "=r"(left) : "r"(own), "r"(step));
    own += local_id() % 32 >= step ? left : 0;
  }
  return own;
}

// The compiler splits a structure's store into its members', and does not always join them again.
#define YOKE_STORE_WHOLE(type, pointer, value)                                                    \
  if (sizeof(type) % 16 == 0 && sizeof(type) <= 64) {                                             \
    union {                                                                                       \
      type yoke_whole;                                                                            \
      uint32_t yoke_words[sizeof(type) / 4 + 4];                                                  \
    } yoke_both;                                                                                  \
    yoke_both.yoke_whole = value;                                                                 \
    YOKE_UNROLL(4) for (uint32_t yoke_i = 0; yoke_i < sizeof(type) / 4; yoke_i += 4) {            \
      const uint32_t* const yoke_four = yoke_both.yoke_words + yoke_i;                            \
      asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"                                     \
                   :                                                                              \
                   : "l"((uint64_t)(pointer) + 4 * yoke_i), "r"(yoke_four[0]), "r"(yoke_four[1]), \
                     "r"(yoke_four[2]), "r"(yoke_four[3])                                         \
                   : "memory");                                                                   \
    }                                                                                             \
  } else {                                                                                        \
    *(YOKE_GLOBAL type*)(pointer) = value;                                                        \
  }

// Sums `own` over the earlier work-items into `before`, and over all into `total`. `room` is that many words
// of group memory, and is free again after the next barrier.
#define yoke_room_to_count (yoke_group_size / 32)
#define YOKE_COUNT_OFF(before, total, own, room)                                                 \
  {                                                                                              \
    const uint32_t yoke_own = (own);                                                             \
    const uint32_t yoke_through = yoke_sum_in_team(yoke_own);                                    \
    if (local_id() % 32 == 31) (room)[local_id() / 32] = yoke_through;                           \
    group_barrier();                                                                             \
    (before) = yoke_through - yoke_own;                                                          \
    (total) = 0;                                                                                 \
    YOKE_UNROLL(8) for (uint32_t yoke_team = 0; yoke_team < yoke_group_size / 32; ++yoke_team) { \
      (before) += yoke_team < local_id() / 32 ? (room)[yoke_team] : 0;                           \
      (total) += (room)[yoke_team];                                                              \
    }                                                                                            \
  }

#else

#define YOKE_ON_NVIDIA 0
#define YOKE_UNROLL_ON_NVIDIA YOKE_UNROLL(1)
#define yoke_team_barrier group_barrier
#define yoke_room_to_count yoke_group_size
#define YOKE_STORE_WHOLE(type, pointer, value) *(YOKE_GLOBAL type*)(pointer) = value;
#define YOKE_COUNT_OFF(before, total, own, room)         \
  {                                                      \
    const uint32_t yoke_own = (own);                     \
    (room)[local_id()] = yoke_own;                       \
    YOKE_GROUP_SCAN(room, group_size(), YOKE_DETAIL_ADD) \
    (before) = (room)[local_id()] - yoke_own;            \
    (total) = (room)[group_size() - 1];                  \
  }

#endif

// As `YOKE_DETAIL_SHARE_OUT`, for a constant count. A work-item's loads are then all in flight at once.
// clang-format off
#define YOKE_SHARE_OUT_UNROLLED(index, count)                                 \
  YOKE_UNROLL_ON_NVIDIA                                                       \
  for (uint32_t yoke_done = 0; yoke_done < (count); yoke_done += group_size()) \
    for (uint32_t index = yoke_done + local_id(), yoke_once = index < (count); yoke_once; yoke_once = 0)
// clang-format on
