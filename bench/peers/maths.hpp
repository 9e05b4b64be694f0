// Work for a maths library, as users would write it without Yoke.
#pragma once

#include <cmath>

#include "operands.hpp"

#ifdef __CUDACC__
#define YOKE_PEER_FUNCTION __device__ inline
#else
#define YOKE_PEER_FUNCTION inline
#endif

namespace yoke::bench::peers {

constexpr double simpson_from = 1;
constexpr double simpson_to = 10;
constexpr float strike = 1.5F;
constexpr float rate = 0.02F;
constexpr float volatility = 0.3F;

struct maths_peers {
  void (*simpson)(const operands&) = nullptr;  ///< Integrates x·log x·cos x in `size` steps.
  void (*prices)(const operands&) = nullptr;   ///< `call_price` of each `x` and `y`.
};

maths_peers maths_on_cores();
maths_peers maths_on_cuda();

YOKE_PEER_FUNCTION double simpson_term(int i, int steps, double step) {
  const double x = simpson_from + i * step;
  return (i == 0 || i == steps ? 1 : 2 + 2 * (i % 2)) * x * std::log(x) * std::cos(x);
}

YOKE_PEER_FUNCTION float chance_below(float d) {
  const float k = 1 / (1 + 0.2316419F * std::abs(d));
  const float series =
      k * (0.31938153F + k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
  const float tail = 0.3989422804F * std::exp(-d * d / 2) * series;
  return d > 0 ? 1 - tail : tail;
}

YOKE_PEER_FUNCTION float call_price(float x, float y) {
  const float spot = x + 1;
  const float years = y + 0.25F;
  const float spread = volatility * std::sqrt(years);
  const float d = (std::log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
  return spot * chance_below(d) - strike * std::exp(-rate * years) * chance_below(d - spread);
}

}  // namespace yoke::bench::peers
