// Database queries, and two streams.
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "examples/tpch.hpp"
#include "examples/video_frames.hpp"
#include "programs.hpp"

namespace yoke::bench {
namespace {

// As in the README.
constexpr auto hits_of = YOKE_FN((uint64_t player) {
  rng darts = rng_start(1, player);
  int hits = 0;
  for (int i = 0; i < 1000; ++i) {
    const float x = rng_float(&darts);
    const float y = rng_float(&darts);
    if (x * x + y * y < 1) ++hits;
  }
  return hits;
});

}  // namespace

double programs::queries(std::size_t size, int rounds) {
  const example::lineitem rows(size);
  std::int64_t total = 0;
  for (int round = 0; round < rounds; ++round)
    total += example::pricing_summary(rows).second.get(0).charged + example::forgone_revenue(rows);
  return static_cast<double>(total);
}

// Frames of `size` rows come from pageable memory, and one row of each result is read.
double programs::frames(std::size_t size, int rounds) {
  constexpr std::size_t distinct = 4;
  const std::size_t columns = size * 16 / 9;
  std::vector<std::uint8_t> film(distinct * size * columns);
  for (std::uint32_t state = 1; std::uint8_t& each : film)
    each = static_cast<std::uint8_t>((state = state * 1664525 + 1013904223) >> 24);
  const auto frame_at = [&](std::size_t i) {
    return wrap(std::span<const std::uint8_t>(film).subspan(i % distinct * size * columns, size * columns),
                size, columns);
  };
  double total = 0;
  std::size_t shown = 0;
  run(pipe(frame_at, example::outlines()), index_range{0, static_cast<std::uint64_t>(rounds)},
      [&](const example::frame& outline) {
        const auto pixels = outline.read();
        const auto row = std::span(pixels.data(), pixels.size()).subspan(shown++ % size * columns, columns);
        total += std::reduce(row.begin(), row.end(), 0U);
      });
  return total;
}

double programs::darts(std::size_t size, int /*rounds*/) {
  return run(pipe(hyb_farm(hits_of), fold(0.0, std::plus())), index_range{0, size}).front();
}

}  // namespace yoke::bench
