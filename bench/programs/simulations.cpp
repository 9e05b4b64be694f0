// Loops of passes over data that Yoke itself has drawn, and one irregular pass.
#include <cstdint>

#include "examples/black_scholes.hpp"
#include "examples/k_means.hpp"
#include "examples/mandelbrot.hpp"
#include "examples/nbody.hpp"
#include "examples/wave.hpp"
#include "programs.hpp"

namespace yoke::bench {
namespace {

using namespace example;

constexpr auto fraction_at =
    YOKE_FN((uint64_t i, uint32_t seed) { return (float)(rng_at(seed, i, 0).x >> 8) * 0x1p-24F; });
constexpr auto cell_at = YOKE_FN((uint64_t i, uint64_t j, uint64_t k, uint32_t seed) {
  return (float)(rng_at(seed, i << 40 | j << 20 | k, 0).x >> 8) * 0x1p-24F;
});
constexpr auto speed_of = YOKE_FN((body own) { return (double)fabs(own.speed.x); });

auto fractions(std::size_t count, uint32_t seed) { return map(fraction_at, indices(count), seed); }

}  // namespace

double programs::k_means(std::size_t size, int rounds) {
  constexpr std::size_t k = 32;
  const vector<point> points = map(as_point, fractions(size, 1U), fractions(size, 2U));
  vector<point> centres = points.slice(0, k);
  for (int round = 0; round < rounds; ++round) centres = better_centres(points, centres);
  return centres.get(0).x;
}

double programs::n_body(std::size_t size, int rounds) {
  constexpr float side = 100;  // so sparse that they move little, and rounding does not grow
  vector<body> bodies = map(at_rest, side * fractions(size, 1U), side * fractions(size, 2U));
  for (int round = 0; round < rounds; ++round)
    bodies = map(example::advance, bodies, whole(bodies), static_cast<int>(size));
  return reduce(map(speed_of, bodies), 0.0, plus);
}

// A book of options is valued at one volatility after another.
double programs::options(std::size_t size, int rounds) {
  const vector<float> spots = 20.F + 10.F * fractions(size, 1U);
  const vector<float> years = 0.5F + 10.F * fractions(size, 2U);
  double total = 0;
  for (int round = 0; round < rounds; ++round) {
    const market now{.rate = 0.02F, .volatility = 0.2F + 1e-4F * static_cast<float>(round)};
    total += reduce(map(call_price, spots, 25.F, years, now), 0.F, plus);
  }
  return total;
}

double programs::wave(std::size_t size, int rounds) {
  const auto drawn = [&](uint32_t seed) { return map(cell_at, indices(size, size, size), seed); };
  field u = drawn(1U);
  field v(size, size, size);
  const field c2 = 0.5F + drawn(2U);
  for (int round = 0; round < rounds; ++round) advance_wave(u, v, c2, 0.2F);
  return reduce(u * u, 0.0, plus);
}

double programs::mandelbrot(std::size_t size, int /*rounds*/) {
  const matrix<std::uint8_t> picture = map(escape_time, indices(size, size), static_cast<int>(size));
  const auto pixels = picture.read();
  double sampled = 0;
  for (std::size_t at = 0; at < pixels.size(); at += 1009) sampled += pixels[at];
  return sampled;
}

}  // namespace yoke::bench
