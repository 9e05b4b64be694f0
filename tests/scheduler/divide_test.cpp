// The single cut, against known tables and exhaustive search.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include <yoke/core/error.hpp>
#include <yoke/scheduler/divide.hpp>

#include "support/helpers.hpp"

namespace yoke {
namespace {

using lengths = std::vector<std::uint64_t>;

void expect_parts(const division& parts, const lengths& cpu, const lengths& gpu) {
  EXPECT_EQ(parts.cpu, cpu);
  EXPECT_EQ(parts.gpu, gpu);
}

TEST(divide, gives_the_documented_parts) {
  expect_parts(divide(1000, 10, 5, 4, 1), {110, 110, 110, 110}, {560});
  expect_parts(divide(1005, 10, 5, 4, 1), {110, 110, 110, 110}, {565});
  expect_parts(divide(1000, 10, 5, 4, 2), {70, 70, 70, 70}, {360, 360});
  expect_parts(divide(1000, 10, 5, 0, 3), {}, {330, 330, 340});
  expect_parts(divide(3, 1, 5, 4, 1), {0, 0, 0, 0}, {3});
}

std::uint64_t up(std::uint64_t count, std::uint64_t by) { return (count + by - 1) / by; }

std::uint64_t best_by_search(std::uint64_t chunks, double ratio, std::size_t cores, std::size_t gpus) {
  if (cores == 0 || gpus == 0) return cores == 0 ? 0 : chunks;
  lengths candidates = support::count_to<std::uint64_t>(chunks + 1);
  return std::ranges::min(candidates, {}, [&](std::uint64_t x) {
    return std::max(static_cast<double>(up(x, cores)) * ratio, static_cast<double>(up(chunks - x, gpus)));
  });
}

// Deals chunks one at a time from the last worker backwards, then takes the shortfall off the last part.
division deal_by_hand(std::uint64_t n, std::uint64_t chunk, std::uint64_t for_cores, std::size_t cores,
                      std::size_t gpus) {
  division parts{lengths(cores), lengths(gpus)};
  const std::uint64_t chunks = up(n, chunk);
  for (std::uint64_t i = 0; i < for_cores; ++i) parts.cpu[cores - 1 - i % cores] += chunk;
  for (std::uint64_t i = 0; i < chunks - for_cores; ++i) parts.gpu[gpus - 1 - i % gpus] += chunk;
  if (n != 0) (for_cores == chunks ? parts.cpu : parts.gpu).back() -= chunks * chunk - n;
  return parts;
}

TEST(divide, finds_what_exhaustive_search_finds) {
  std::mt19937_64 random(2024);
  for (int trial = 0; trial < 20'000 && !HasFailure(); ++trial) {
    const std::uint64_t n = random() % 1500;
    const std::uint64_t chunk = 1 + random() % 20;
    const std::size_t cores = random() % 18;
    const std::size_t gpus = cores == 0 ? 1 + random() % 4 : random() % 5;
    const double any_ratio = std::exp(std::uniform_real_distribution(-5.0, 7.0)(random));
    const double ratio = trial % 2 == 0 ? any_ratio : std::ceil(any_ratio);  // whole ratios make ties
    SCOPED_TRACE(::testing::Message()
                 << n << ", " << chunk << ", " << ratio << ", " << cores << ", " << gpus);

    const division expected =
        deal_by_hand(n, chunk, best_by_search(up(n, chunk), ratio, cores, gpus), cores, gpus);
    expect_parts(divide(n, chunk, ratio, cores, gpus), expected.cpu, expected.gpu);
  }
}

TEST(divide, takes_any_64_bit_size) {
  for (const std::uint64_t chunk : {1UL, 1000UL, UINT64_MAX / 2}) {
    const division parts = divide(UINT64_MAX, chunk, 2, 2, 1);
    EXPECT_EQ(parts.cpu[0] + parts.cpu[1] + parts.gpu[0], UINT64_MAX);
    EXPECT_NEAR(static_cast<double>(parts.gpu[0]) / 0x1p64, 0.5, chunk <= 1000 ? 1e-9 : 0.5);
  }
}

TEST(divide, refuses_what_has_no_answer) {
  EXPECT_THROW(static_cast<void>(divide(10, 0, 1, 1, 1)), argument_error);
  EXPECT_THROW(static_cast<void>(divide(10, 1, 1, 0, 0)), argument_error);
  for (const double ratio : {0.0, -1.0, std::nan(""), std::numeric_limits<double>::infinity()}) {
    EXPECT_THROW(static_cast<void>(divide(10, 1, ratio, 1, 1)), argument_error) << ratio;
  }
}

}  // namespace
}  // namespace yoke
