// Host loops that use the widest vector instructions of the machine they run on, with no `-march` flag.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#define YOKE_DETAIL_FOR(features) [[gnu::target(features), gnu::flatten]]
#else
#define YOKE_DETAIL_FOR(features) [[gnu::flatten]]
#endif

// g++ flattens a call to its full depth, and clang by one level. So each function on the way to a loop has
// this mark, with which clang inlines it and the lambdas that it calls.
#if defined(__clang__)
#define YOKE_DETAIL_INLINED __attribute__((always_inline, flatten))
#define YOKE_DETAIL_LOOP [[gnu::always_inline]] inline
#else
#define YOKE_DETAIL_INLINED
#define YOKE_DETAIL_LOOP inline
#endif

// The options that g++ needs for a loop are those of the function around it, so users' own code keeps theirs.
// Below -O3 it leaves a stencil's short loops rolled, and then cannot vectorise the loop around them. Nor can
// it vectorise a call under a condition, so it must not sink one there.
#if !defined(__clang__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__CUDACC__)
#define YOKE_DETAIL_OPTIONS(...) \
  "no-trapping-math", "no-tree-sink", "tree-vectorize", "vect-cost-model=dynamic" __VA_OPT__(, ) __VA_ARGS__
#define YOKE_DETAIL_KEEPS_OPTIONS
#else
#define YOKE_DETAIL_OPTIONS(...) "fp-contract=off"
#endif

// A function takes one of these, since a second would replace the first.
#if defined(__clang__)
#define YOKE_DETAIL_OPTIMIZE(...)
#else
#define YOKE_DETAIL_OPTIMIZE(...) [[gnu::optimize(__VA_ARGS__)]]
#endif

// g++ 12.2's vectoriser ignores fp-contract=off where sums and differences alternate, as in a complex
// product. A loop in which it did so gives way to the baseline, which must then have no such instruction
// either.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ == 12
#define YOKE_DETAIL_MAY_CONTRACT true
#else
#define YOKE_DETAIL_MAY_CONTRACT false
#endif
#if YOKE_DETAIL_MAY_CONTRACT && defined(__FP_FAST_FMA)
#define YOKE_DETAIL_BASELINE(...) \
  YOKE_DETAIL_OPTIMIZE(__VA_ARGS__, "no-tree-loop-vectorize", "no-tree-slp-vectorize")
#else
#define YOKE_DETAIL_BASELINE(...) YOKE_DETAIL_OPTIMIZE(__VA_ARGS__)
#endif

// Before a loop whose turns do not depend on each other.
#if defined(__clang__)
#define YOKE_DETAIL_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define YOKE_DETAIL_INDEPENDENT _Pragma("GCC ivdep")
#endif

// Before a loop. nvcc would warn of g++'s pragma.
#if defined(__CUDACC__)
#define YOKE_DETAIL_UNROLL(times)
#else
#define YOKE_DETAIL_PRAGMA(words) _Pragma(#words)
#define YOKE_DETAIL_UNROLL(times) YOKE_DETAIL_PRAGMA(GCC unroll times)
#endif

// Users' functions need not vectorise, and clang would warn of each that does not.
#define YOKE_DETAIL_BEGIN_LOOPS                                                  \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wpragmas\"") \
      _Pragma("GCC diagnostic ignored \"-Wpass-failed\"")
#define YOKE_DETAIL_END_LOOPS _Pragma("GCC diagnostic pop")

namespace yoke {
namespace detail {

enum class instruction_set : std::uint8_t { baseline, avx2, avx512 };

[[nodiscard]] instruction_set best_instruction_set() noexcept;

/// Whether that function's machine code may hold a `vfmaddsub` or a `vfmsubadd`.
[[nodiscard]] bool has_alternating_fma(const void* function) noexcept;

YOKE_DETAIL_BEGIN_LOOPS

#if defined(YOKE_DETAIL_KEEPS_OPTIONS)

template <class Call, class... Args>
[[gnu::flatten, gnu::noclone]] inline decltype(auto) flattened(Call& call, Args&&... args) {
  return call(std::forward<Args>(args)...);
}

// g++ vectorises arithmetic under a condition only with no-trapping-math. A function that has no
// floating-point value of its own loses that option to what it inlines, so this gives it one. The call goes
// through a pointer because the early inliner, unlike `flatten` later, would refuse it for good.
#define YOKE_DETAIL_RETURN_CALL                    \
  float unused;                                    \
  __asm__ volatile("" : "=g"(unused));             \
  auto* whole = &detail::flattened<Call, Args...>; \
  return whole(call, std::forward<Args>(args)...)
#else
#define YOKE_DETAIL_RETURN_CALL return call(std::forward<Args>(args)...)
#endif

// `flatten` inlines the whole call, which compiles it once more for each instruction set.
#define YOKE_DETAIL_CALLER(name, options)                                                                \
  struct name {                                                                                          \
    template <class Call, class... Args>                                                                 \
    YOKE_DETAIL_BASELINE(options)                                                                        \
    [[gnu::flatten, gnu::noinline]] static decltype(auto) baseline(Call& call, Args&&... args) {         \
      YOKE_DETAIL_RETURN_CALL;                                                                           \
    }                                                                                                    \
    template <class Call, class... Args>                                                                 \
    YOKE_DETAIL_OPTIMIZE(options)                                                                        \
    YOKE_DETAIL_FOR("avx2,fma,bmi,bmi2,popcnt") static decltype(auto) avx2(Call& call, Args&&... args) { \
      YOKE_DETAIL_RETURN_CALL;                                                                           \
    }                                                                                                    \
    template <class Call, class... Args>                                                                 \
    YOKE_DETAIL_OPTIMIZE(options)                                                                        \
    YOKE_DETAIL_FOR("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,popcnt") static decltype(auto) \
        avx512(Call& call, Args&&... args) {                                                             \
      YOKE_DETAIL_RETURN_CALL;                                                                           \
    }                                                                                                    \
  }

YOKE_DETAIL_CALLER(plain_caller, YOKE_DETAIL_OPTIONS());
YOKE_DETAIL_CALLER(uncontracted_caller, YOKE_DETAIL_OPTIONS("fp-contract=off"));
YOKE_DETAIL_CALLER(unrolling_caller, YOKE_DETAIL_OPTIONS("O3", "fp-contract=off"));

YOKE_DETAIL_END_LOOPS

// What was examined is called through its address, since a direct call may go to a clone.
template <class Caller, auto Wide, class Call, class... Args>
decltype(auto) call_wide(Call& call, Args&&... args) {
  if constexpr (YOKE_DETAIL_MAY_CONTRACT && !std::same_as<Caller, plain_caller>) {
    static const auto safe = detail::has_alternating_fma(reinterpret_cast<const void*>(Wide))
                                 ? &Caller::template baseline<Call, Args...>
                                 : Wide;
    return safe(call, std::forward<Args>(args)...);
  } else {
    return Wide(call, std::forward<Args>(args)...);
  }
}

template <class Caller = plain_caller, class Call, class... Args>
decltype(auto) call_with(instruction_set instructions, Call& call, Args&&... args) {
  if (instructions == instruction_set::avx512)
    return detail::call_wide<Caller, &Caller::template avx512<Call, Args...>>(call,
                                                                              std::forward<Args>(args)...);
  if (instructions == instruction_set::avx2)
    return detail::call_wide<Caller, &Caller::template avx2<Call, Args...>>(call,
                                                                            std::forward<Args>(args)...);
  return Caller::baseline(call, std::forward<Args>(args)...);
}

template <class Body>
struct vectorized_body {
  Body body;

  template <class... Args>
  std::invoke_result_t<Body&, Args...> operator()(Args&&... args) {
    return detail::call_with(best_instruction_set(), body, std::forward<Args>(args)...);
  }

  template <class... Args>
  std::invoke_result_t<const Body&, Args...> operator()(Args&&... args) const {
    return detail::call_with(best_instruction_set(), body, std::forward<Args>(args)...);
  }
};

}  // namespace detail

/// A callable like `body`, compiled for the baseline, AVX2 and AVX-512, that picks one when it is called.
///
/// Only what the compiler can inline is widened, so pass a lambda, not a function pointer; clang also needs
/// `[[gnu::always_inline]]` on a large function that it calls. Loops vectorise best with captured pointers
/// copied to local variables. Floating-point exception flags are not to be relied on afterwards.
template <std::copy_constructible Body>
[[nodiscard]] auto vectorized(Body body) {
  return detail::vectorized_body<Body>{std::move(body)};
}

}  // namespace yoke

#undef YOKE_DETAIL_BASELINE
#undef YOKE_DETAIL_CALLER
#undef YOKE_DETAIL_FOR
#undef YOKE_DETAIL_KEEPS_OPTIONS
#undef YOKE_DETAIL_MAY_CONTRACT
#undef YOKE_DETAIL_OPTIMIZE
#undef YOKE_DETAIL_OPTIONS
#undef YOKE_DETAIL_RETURN_CALL
