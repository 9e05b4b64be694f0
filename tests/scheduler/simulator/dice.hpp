// The random numbers that scenarios are drawn with.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>

namespace yoke::simulator {

class dice {
 public:
  explicit dice(std::uint64_t seed) : random_(seed) {}

  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  double log_uniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
  std::size_t below(std::size_t count) { return random_() % count; }
  double log_normal() { return std::lognormal_distribution()(random_); }

 private:
  std::mt19937_64 random_;
};

}  // namespace yoke::simulator
