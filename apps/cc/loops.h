// What `yoke cc` puts ahead of the functions that it compiles for the cores: the shared dialect's few words,
// and the loops of a `yoke_function`.
#include <stdint.h>

#include <yoke/c.h>

// gcc cannot vectorise a call under a condition, so it must not sink one there.
#if defined(__clang__)
#define YOKE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#pragma GCC optimize("no-tree-sink")
#define YOKE_INDEPENDENT _Pragma("GCC ivdep")
#endif

#if defined(__x86_64__) && !defined(__clang__)
#define YOKE_IN_LANES __attribute__((const, simd("notinbranch")))
#else
#define YOKE_IN_LANES __attribute__((const))
#endif

#define YOKE_C_ON_THE_CORES
#define YOKE_FUNCTION static inline __attribute__((always_inline))
#define YOKE_GLOBAL
#define YOKE_DETAIL_TAIL(bytes)
#define yoke_popcount __builtin_popcountll

#if !defined(__clang__) && __GNUC__ == 12
#define YOKE_IS_CONTRACTED(loop) yoke_has_alternating_fma((const void*)loop)
#else
#define YOKE_IS_CONTRACTED(loop) 0
#endif

// Defines `name`, which runs `name##_body` as compiled for the processor's vector instructions.
#if defined(__x86_64__)
#define YOKE_AVX2 "avx2,fma,bmi,bmi2,popcnt"
#define YOKE_AVX512 "avx512f,avx512bw,avx512dq,avx512vl," YOKE_AVX2
#define YOKE_DISPATCH(name, parameters, arguments)                                                     \
  __attribute__((target(YOKE_AVX2))) static void name##_avx2 parameters { name##_body arguments; }     \
  __attribute__((target(YOKE_AVX512))) static void name##_avx512 parameters { name##_body arguments; } \
  __attribute__((noinline)) static void name##_baseline parameters { name##_body arguments; }          \
  static void name parameters {                                                                        \
    static __typeof__(&name##_baseline) _Atomic chosen;                                                \
    if (!chosen) {                                                                                     \
      const int best = yoke_instruction_set();                                                         \
      __typeof__(&name##_baseline) wide = best == 2 ? name##_avx512 : name##_avx2;                     \
      chosen = best == 0 || YOKE_IS_CONTRACTED(wide) ? name##_baseline : wide;                         \
    }                                                                                                  \
    chosen arguments;                                                                                  \
  }
#else
#define YOKE_DISPATCH(name, parameters, arguments) \
  static void name parameters { name##_body arguments; }
#endif

// `loads` declares the arguments, from `given`; `call` is the result at the index `i`.
#define YOKE_MAP_LOOP(name, type, loads, call)                                                       \
  YOKE_FUNCTION void name##_body(type* restrict results, const void* const* given, uint64_t count) { \
    loads YOKE_INDEPENDENT for (uint64_t i = 0; i < count; ++i) results[i] = call;                   \
  }                                                                                                  \
  YOKE_DISPATCH(name, (void* results, const void* const* given, uint64_t count), (results, given, count))

// Pairs of neighbours are the usual run.
#define YOKE_FOLD_LOOP(name, type, operation)                                                              \
  YOKE_FUNCTION void name##_body(type* totals, const type* values, uint64_t count, uint64_t length,        \
                                 uint64_t stride, uint64_t step) {                                         \
    if (length == 2 && stride == 2 && step == 1) {                                                         \
      YOKE_INDEPENDENT for (uint64_t i = 0; i < count; ++i) totals[i] =                                    \
          operation(values[2 * i], values[2 * i + 1]);                                                     \
      return;                                                                                              \
    }                                                                                                      \
    for (uint64_t i = 0; i < count; ++i) {                                                                 \
      type total = values[i * stride];                                                                     \
      for (uint64_t j = 1; j < length; ++j) total = operation(total, values[i * stride + j * step]);       \
      totals[i] = total;                                                                                   \
    }                                                                                                      \
  }                                                                                                        \
  YOKE_DISPATCH(                                                                                           \
      name,                                                                                                \
      (void* totals, const void* values, uint64_t count, uint64_t length, uint64_t stride, uint64_t step), \
      (totals, values, count, length, stride, step))
