// Host loops that use the widest vector instructions of the machine they run on, with no `-march` flag.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#define YOKE_DETAIL_FOR(features) [[gnu::target(features), gnu::flatten]]
#else
#define YOKE_DETAIL_FOR(features) [[gnu::flatten]]
#endif

namespace yoke {
namespace detail {

enum class instruction_set : std::uint8_t { baseline, avx2, avx512 };

[[nodiscard]] instruction_set best_instruction_set() noexcept;

// `flatten` inlines the whole call, which compiles it once more for each of these.
template <class Call>
[[gnu::flatten]] decltype(auto) call_baseline(Call& call) {
  return call();
}

template <class Call>
YOKE_DETAIL_FOR("avx2,fma,bmi,bmi2,popcnt")
decltype(auto) call_avx2(Call& call) {
  return call();
}

template <class Call>
YOKE_DETAIL_FOR("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,popcnt")
decltype(auto) call_avx512(Call& call) {
  return call();
}

template <class Call>
decltype(auto) call_with(instruction_set instructions, Call call) {
  if (instructions == instruction_set::avx512) return call_avx512(call);
  if (instructions == instruction_set::avx2) return call_avx2(call);
  return call_baseline(call);
}

template <class Body>
struct vectorized_body {
  Body body;

  template <class... Args>
  std::invoke_result_t<Body&, Args...> operator()(Args&&... args) {
    return call(body, std::forward<Args>(args)...);
  }

  template <class... Args>
  std::invoke_result_t<const Body&, Args...> operator()(Args&&... args) const {
    return call(body, std::forward<Args>(args)...);
  }

 private:
  template <class F, class... Args>
  static decltype(auto) call(F& f, Args&&... args) {
    return call_with(best_instruction_set(),
                     [&]() -> decltype(auto) { return std::invoke(f, std::forward<Args>(args)...); });
  }
};

}  // namespace detail

/// A callable like `body`, compiled for the baseline, AVX2 and AVX-512, that picks one when it is called.
///
/// Only what the compiler can inline is widened, so pass a lambda, not a function pointer. Loops vectorise
/// best under `#pragma omp simd`, with captured pointers copied to local variables.
template <std::copy_constructible Body>
[[nodiscard]] auto vectorized(Body body) {
  return detail::vectorized_body<Body>{std::move(body)};
}

}  // namespace yoke

#undef YOKE_DETAIL_FOR
