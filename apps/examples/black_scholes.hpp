// The price of a European call, which the benchmarks time too.
#pragma once

#include <yoke/yoke.hpp>

namespace example {

// clang-format off
YOKE_CODE(
  struct market {
    float rate;
    float volatility;
  };

  // The normal distribution, by Abramowitz and Stegun's 26.2.17.
  template <class T>
  T chance_below(T d) {
    const T k = 1 / fma(T(0.2316419), std::abs(d), T(1));
    const T series = k * fma(k, fma(k, fma(k, fma(k, T(1.330274429), T(-1.821255978)), T(1.781477937)), T(-0.356563782)), T(0.31938153));
    const T tail = T(0.3989422804) * std::exp(-d * d / 2) * series;
    return d > 0 ? 1 - tail : tail;
  }
)
constexpr auto call_price = YOKE_FN((float spot, float strike, float years, market now) {
  const float spread = now.volatility * std::sqrt(years);
  const float d = fma(fma(now.volatility / 2, now.volatility, now.rate), years, std::log(spot / strike)) / spread;
  return spot * chance_below(d) - strike * std::exp(-now.rate * years) * chance_below(d - spread);
});
// clang-format on

}  // namespace example
