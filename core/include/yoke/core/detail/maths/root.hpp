// A square root that compilers vectorise under their default flags.
#pragma once

#include <cmath>

namespace yoke::detail::maths_calls {

// The standard square root may set `errno`, which keeps a loop scalar. These are the bare instruction.
#if defined(__CUDACC__)
inline float root(float x) noexcept { return std::sqrt(x); }
inline double root(double x) noexcept { return std::sqrt(x); }
#elif defined(__clang__)
[[gnu::const]] float root(float x) noexcept __asm__("llvm.sqrt.f32");
[[gnu::const]] double root(double x) noexcept __asm__("llvm.sqrt.f64");
#else
[[gnu::always_inline]] inline float root(float x) noexcept {
  using with_no_errno [[gnu::const]] = float (*)(float);
  return reinterpret_cast<with_no_errno>(&::sqrtf)(x);
}
[[gnu::always_inline]] inline double root(double x) noexcept {
  using with_no_errno [[gnu::const]] = double (*)(double);
  return reinterpret_cast<with_no_errno>(static_cast<double (*)(double)>(&::sqrt))(x);
}
#endif

}  // namespace yoke::detail::maths_calls
