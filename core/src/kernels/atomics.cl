// The atomics of users' kernels: on integers of 32 and 64 bits, and on `float` and `double`. Each gives the
// old value. What a device has no instruction for is a loop of compare-and-exchange.

#define YOKE_DETAIL_BY_INSTRUCTION(space, T, name, instruction, As) \
  YOKE_DETAIL_OVERLOAD T name(volatile space T* at, T value) { return instruction((space As*)at, (As)value); }

#define YOKE_DETAIL_BY_LOOP(space, T, name, Word, to_bits, from_bits, result)          \
  YOKE_DETAIL_OVERLOAD T name(volatile space T* at, T value) {                         \
    Word seen = 0;                                                                     \
    Word expected;                                                                     \
    T old;                                                                             \
    do {                                                                               \
      expected = seen;                                                                 \
      old = from_bits(expected);                                                       \
      seen = yoke_atomic_cmpxchg((volatile space Word*)at, expected, to_bits(result)); \
    } while (seen != expected);                                                        \
    return old;                                                                        \
  }

// clang-format off
#define YOKE_DETAIL_OF_INTEGERS(space, T, As, Unsigned, add, least, greatest, both, either, differ, exchange, compare) \
  YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_add, add, Unsigned) YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_xchg, exchange, Unsigned) \
  YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_min, least, As) YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_max, greatest, As) \
  YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_and, both, Unsigned) YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_or, either, Unsigned) \
  YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_xor, differ, Unsigned) \
  YOKE_DETAIL_OVERLOAD T yoke_atomic_cmpxchg(volatile space T* at, T expected, T value) { \
    return compare((space Unsigned*)at, (Unsigned)expected, (Unsigned)value); \
  }

#define YOKE_DETAIL_OF_REALS(space, T, Word, to_bits, from_bits) \
  YOKE_DETAIL_BY_LOOP(space, T, yoke_atomic_min, Word, to_bits, from_bits, yoke_least(old, value)) \
  YOKE_DETAIL_BY_LOOP(space, T, yoke_atomic_max, Word, to_bits, from_bits, yoke_greatest(old, value)) \
  YOKE_DETAIL_OVERLOAD T yoke_atomic_xchg(volatile space T* at, T value) { \
    return from_bits(yoke_atomic_xchg((volatile space Word*)at, to_bits(value))); \
  } \
  YOKE_DETAIL_ADD_REALS(space, T, Word, to_bits, from_bits)

#ifdef __CUDACC__
#define YOKE_DETAIL_ADD_REALS(space, T, Word, to_bits, from_bits) YOKE_DETAIL_BY_INSTRUCTION(space, T, yoke_atomic_add, atomicAdd, T)
#define YOKE_DETAIL_NARROW(space, T) YOKE_DETAIL_WIDE(space, T, T, unsigned)
#define YOKE_DETAIL_WIDE(space, T, As, Unsigned) \
  YOKE_DETAIL_OF_INTEGERS(space, T, As, Unsigned, atomicAdd, atomicMin, atomicMax, atomicAnd, atomicOr, atomicXor, atomicExch, atomicCAS)
typedef decltype(0LL) yoke_long;
typedef decltype(0ULL) yoke_unsigned_long;
#define YOKE_DETAIL_EACH_SPACE(apply) apply()
#define YOKE_DETAIL_HAS_WIDE_ATOMICS
#else
#define YOKE_DETAIL_ADD_REALS(space, T, Word, to_bits, from_bits) YOKE_DETAIL_BY_LOOP(space, T, yoke_atomic_add, Word, to_bits, from_bits, old + value)
#define YOKE_DETAIL_NARROW(space, T) \
  YOKE_DETAIL_OF_INTEGERS(space, T, T, T, atomic_add, atomic_min, atomic_max, atomic_and, atomic_or, atomic_xor, atomic_xchg, atomic_cmpxchg)
#ifdef __cplusplus
#define YOKE_DETAIL_WIDE(space, T, As, Unsigned) YOKE_DETAIL_NARROW(space, T)
#define YOKE_DETAIL_EACH_SPACE(apply) apply()
#define YOKE_DETAIL_HAS_WIDE_ATOMICS
#else
#define YOKE_DETAIL_WIDE(space, T, As, Unsigned) \
  YOKE_DETAIL_OF_INTEGERS(space, T, T, T, atom_add, atom_min, atom_max, atom_and, atom_or, atom_xor, atom_xchg, atom_cmpxchg)
#define YOKE_DETAIL_EACH_SPACE(apply) apply(__global) apply(__local)
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define YOKE_DETAIL_HAS_WIDE_ATOMICS
#endif
#endif
#endif

#define YOKE_DETAIL_OF_32_BITS(space) \
  YOKE_DETAIL_NARROW(space, int32_t) YOKE_DETAIL_NARROW(space, uint32_t) \
  YOKE_DETAIL_OF_REALS(space, float, uint32_t, YOKE_DETAIL_BITS_OF_FLOAT, YOKE_DETAIL_FLOAT_OF_BITS)
#define YOKE_DETAIL_OF_64_BITS(space) \
  YOKE_DETAIL_WIDE(space, int64_t, yoke_long, yoke_unsigned_long) \
  YOKE_DETAIL_WIDE(space, uint64_t, yoke_unsigned_long, yoke_unsigned_long)
#define YOKE_DETAIL_OF_DOUBLES(space) \
  YOKE_DETAIL_OF_REALS(space, double, uint64_t, YOKE_DETAIL_BITS_OF_DOUBLE, YOKE_DETAIL_DOUBLE_OF_BITS)
// clang-format on

YOKE_DETAIL_EACH_SPACE(YOKE_DETAIL_OF_32_BITS)
#ifdef YOKE_DETAIL_HAS_WIDE_ATOMICS
YOKE_DETAIL_EACH_SPACE(YOKE_DETAIL_OF_64_BITS)
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_DETAIL_EACH_SPACE(YOKE_DETAIL_OF_DOUBLES)
#endif
#endif

#undef atomic_add
#define atomic_add yoke_atomic_add
#undef atomic_and
#define atomic_and yoke_atomic_and
#undef atomic_cmpxchg
#define atomic_cmpxchg yoke_atomic_cmpxchg
#undef atomic_max
#define atomic_max yoke_atomic_max
#undef atomic_min
#define atomic_min yoke_atomic_min
#undef atomic_or
#define atomic_or yoke_atomic_or
#undef atomic_xchg
#define atomic_xchg yoke_atomic_xchg
#undef atomic_xor
#define atomic_xor yoke_atomic_xor
