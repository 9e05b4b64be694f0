// How each example checks itself against a plain loop.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <random>
#include <ranges>
#include <string_view>
#include <vector>

namespace example {

template <class T>
std::vector<T> random_values(std::size_t size, double low, double high, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(size);
  for (T& each : values) each = static_cast<T>(std::uniform_real_distribution(low, high)(random));
  return values;
}

/// Prints how far apart the two are, and returns the program's exit code.
template <std::ranges::sized_range Ours, std::ranges::sized_range Plain>
int compare(std::string_view what, const Ours& ours, const Plain& plain, double tolerance) {
  bool agrees = std::ranges::size(ours) == std::ranges::size(plain);
  double largest = 0;
  auto own = std::ranges::begin(ours);
  for (const auto& expected : plain) {
    if (!agrees) break;
    const double difference = std::abs(static_cast<double>(*own++) - static_cast<double>(expected));
    agrees = difference <= tolerance;
    largest = std::max(largest, difference);
  }
  std::cout << what << (agrees ? " agrees with a plain loop, within " : " differs from a plain loop, by ")
            << largest << '\n';
  return agrees ? 0 : 1;
}

}  // namespace example
