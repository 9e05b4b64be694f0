// The kinds of work that a soak runs side by side. Each checks its own results.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <yoke/yoke.hpp>

namespace yoke::soak {

using words = std::vector<std::uint32_t>;

YOKE_DEF(
    stir, (uint32_t x) {
      for (int i = 0; i < 50; ++i) x = (x ^ x >> 7) * 2654435761U + 1;
      return x;
    });

inline void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it is not so that " + promise);
}

/// From 1 to `most`, log-uniformly.
inline std::uint64_t draw_size(std::mt19937_64& random, double most) {
  return static_cast<std::uint64_t>(std::pow(most, std::uniform_real_distribution()(random)));
}

/// These return how the work ended, and throw a device's failure on. Each runs under the caller's placement.
std::string play_stream(std::mt19937_64& random);
std::string play_arrays(std::mt19937_64& random);

}  // namespace yoke::soak
