// Black and Scholes's prices of many options, in ordinary C++ that gives the same bits on every processor.
#include "black_scholes.hpp"

#include <cmath>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

int main() {
  constexpr std::size_t count = 100'000;
  constexpr example::market now{.rate = 0.02F, .volatility = 0.3F};
  const auto spots = example::random_values<float>(count, 20, 30, 1);
  const auto years = example::random_values<float>(count, 0.5, 10, 2);

  const yoke::vector<float> prices =
      yoke::map(example::call_price, yoke::wrap(spots), 25.F, yoke::wrap(years), now);

  std::vector<double> plain(count);
  const auto below = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
  for (std::size_t i = 0; i < count; ++i) {
    const double spread = now.volatility * std::sqrt(years[i]);
    const double d = (std::log(spots[i] / 25) + now.rate * years[i]) / spread + spread / 2;
    plain[i] = spots[i] * below(d) - 25 * std::exp(-now.rate * years[i]) * below(d - spread);
  }
  return example::compare("the prices", prices.read(), plain, 1e-4);
}
