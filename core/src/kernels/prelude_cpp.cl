// What the shared dialect needs of a plain C++ compiler for the CPU: the host's, for `yoke::function`, or
// clang, for PoCL. No header is read, which would take longer than all the rest.
#define YOKE_FUNCTION static inline
#define YOKE_GLOBAL
#define YOKE_LOCAL
#define YOKE_DETAIL_OVERLOAD YOKE_FUNCTION
#define YOKE_DETAIL_RARE YOKE_FUNCTION
#define YOKE_DETAIL_HAS_DOUBLE
#define YOKE_DETAIL_COPY __builtin_memcpy
#define YOKE_DETAIL_TYPE_OF decltype
#define YOKE_DETAIL_POPCOUNT(word) ((unsigned)__builtin_popcount(word))
#define YOKE_DETAIL_LEADING_ZEROS(word) ((word) == 0 ? 32 : __builtin_clz(word))
#define YOKE_DETAIL_BITS_OF_FLOAT(x) __builtin_bit_cast(unsigned, (float)(x))
#define YOKE_DETAIL_FLOAT_OF_BITS(x) __builtin_bit_cast(float, (unsigned)(x))
#define YOKE_DETAIL_BITS_OF_DOUBLE(x) __builtin_bit_cast(unsigned long, (double)(x))
#define YOKE_DETAIL_DOUBLE_OF_BITS(x) __builtin_bit_cast(double, (unsigned long)(x))

typedef unsigned int uint;
typedef unsigned long size_t;

// clang-format off
#define YOKE_DETAIL_EACH_BUILT_IN(of_one, of_two, other, T)                                                \
  of_one(T, ceil) of_one(T, fabs) of_one(T, floor) of_one(T, logb) of_one(T, rint) of_one(T, round)        \
  of_one(T, sqrt) of_one(T, trunc) of_two(T, copysign) of_two(T, fdim) of_two(T, fmod) of_two(T, nextafter) \
  of_two(T, remainder) other(T, T, fma, (T x, T y, T z), (x, y, z)) other(T, int, ilogb, (T x), (x))       \
  other(T, T, ldexp, (T x, int y), (x, y))
// clang-format on
#define YOKE_DETAIL_BUILT_IN_OF_ONE(T, name) YOKE_DETAIL_BUILT_IN(T, T, name, (T x), (x))
#define YOKE_DETAIL_BUILT_IN_OF_TWO(T, name) YOKE_DETAIL_BUILT_IN(T, T, name, (T x, T y), (x, y))

#ifdef __SPIR__

// OpenCL's functions have the names that C++ gives these.
#define YOKE_DETAIL_BUILT_IN(T, Result, name, parameters, arguments) [[gnu::const]] Result name parameters;
[[gnu::const]] size_t get_local_id(uint);
[[gnu::const]] size_t get_group_id(uint);
[[gnu::const]] size_t get_local_size(uint);
[[gnu::const]] size_t get_num_groups(uint);
void barrier(uint);

#define YOKE_KERNEL extern "C"
#define YOKE_SHARED __attribute__((section("yoke_shared"))) static
#define YOKE_DETAIL_ALIGNED(bytes) alignas(bytes)
#define YOKE_DETAIL_AT_MULTIPLE(pointer, bytes) (pointer)
#define YOKE_DETAIL_ROOM_FOR(groups, size)
#define YOKE_DETAIL_LOCAL_ID get_local_id
#define YOKE_DETAIL_GROUP_ID get_group_id
#define YOKE_DETAIL_GROUP_SIZE get_local_size
#define YOKE_DETAIL_GROUP_COUNT get_num_groups
YOKE_FUNCTION void group_barrier() { barrier(3); }

// For this target, the `__atomic` built-ins would be calls.
template <class T, class Expected, class Value>
YOKE_FUNCTION T atomic_cmpxchg(volatile T* at, Expected expected, Value value) {
  return __sync_val_compare_and_swap(at, (T)expected, (T)value);
}

#define YOKE_DETAIL_ATOMIC(name, built_in)                     \
  template <class T, class Value>                              \
  YOKE_FUNCTION T atomic_##name(volatile T* at, Value value) { \
    return built_in(at, (T)value);                             \
  }
YOKE_DETAIL_ATOMIC(add, __sync_fetch_and_add)
YOKE_DETAIL_ATOMIC(and, __sync_fetch_and_and)
YOKE_DETAIL_ATOMIC(or, __sync_fetch_and_or)
YOKE_DETAIL_ATOMIC(xchg, __sync_swap)
YOKE_DETAIL_ATOMIC(xor, __sync_fetch_and_xor)

#define YOKE_DETAIL_ATOMIC_UNLESS(name, stays)                                                   \
  template <class T, class Value>                                                                \
  YOKE_FUNCTION T atomic_##name(volatile T* at, Value value) {                                   \
    T old = *at;                                                                                 \
    while (!(old stays(T) value) && !__sync_bool_compare_and_swap(at, old, (T)value)) old = *at; \
    return old;                                                                                  \
  }
YOKE_DETAIL_ATOMIC_UNLESS(max, >=)
YOKE_DETAIL_ATOMIC_UNLESS(min, <=)

#else

#define YOKE_DETAIL_ON_HOST
#define YOKE_DETAIL_BUILT_IN(T, Result, name, parameters, arguments)                    \
  YOKE_FUNCTION Result name parameters {                                                \
    return sizeof(T) == 4 ? __builtin_##name##f arguments : __builtin_##name arguments; \
  }

#endif

YOKE_DETAIL_EACH_BUILT_IN(YOKE_DETAIL_BUILT_IN_OF_ONE, YOKE_DETAIL_BUILT_IN_OF_TWO, YOKE_DETAIL_BUILT_IN,
                          float)
YOKE_DETAIL_EACH_BUILT_IN(YOKE_DETAIL_BUILT_IN_OF_ONE, YOKE_DETAIL_BUILT_IN_OF_TWO, YOKE_DETAIL_BUILT_IN,
                          double)
