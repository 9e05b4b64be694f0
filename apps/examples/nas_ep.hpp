// The sums of NAS EP: Gaussian pairs by the polar method, in one long pass. The benchmarks time it too.
#pragma once

#include <cstdint>

#include <yoke/yoke.hpp>

namespace example {

YOKE_CONST(pairs_a_batch, 256);
YOKE_STRUCT(deviates, double x; double y;);

// clang-format off
YOKE_DEF(times_46, (uint64_t a, uint64_t b) { return a * b & (((uint64_t)1 << 46) - 1); });

constexpr auto deviates_of = YOKE_FN((uint64_t batch) {
  const uint64_t multiplier = 1220703125;
  uint64_t state = 271828183;
  for (uint64_t skipped = 2 * batch * pairs_a_batch, jump = multiplier; skipped != 0; skipped /= 2) {
    if (skipped % 2 != 0) state = times_46(state, jump);
    jump = times_46(jump, jump);
  }
  deviates sum = {0, 0};
  for (int i = 0; i < pairs_a_batch; ++i) {
    const uint64_t first = times_46(state, multiplier);
    state = times_46(first, multiplier);
    const double x = (double)first * 0x1p-45 - 1;
    const double y = (double)state * 0x1p-45 - 1;
    const double square = x * x + y * y;
    const double scale = square <= 1 ? sqrt(-2 * log(square) / square) : 0;
    sum.x += scale * x;
    sum.y += scale * y;
  }
  return sum;
});
constexpr auto both_deviates = YOKE_FN((deviates a, deviates b) {
  const deviates sum = {a.x + b.x, a.y + b.y};
  return sum;
});
// clang-format on

inline deviates sum_of_deviates(std::uint64_t pairs) {
  return yoke::reduce(yoke::map(deviates_of, yoke::indices(pairs / pairs_a_batch)), deviates{},
                      both_deviates);
}

}  // namespace example
