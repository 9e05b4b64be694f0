// A repeated Gaussian blur, separated into a pass along the rows and one along the columns.
#include <array>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

YOKE_CONST(spread, 2);

// clang-format off
constexpr auto blur = YOKE_FN((yoke::neighbours<float> p, yoke::array<float> weights, int down, int across) {
  float sum = 0;
  for (int k = -spread; k <= spread; ++k) sum += weights[k + spread] * p(k * down, k * across);
  return sum;
});
// clang-format on

int main() {
  constexpr int rows = 120;
  constexpr int columns = 160;
  constexpr std::array taps{1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};
  auto plain = example::random_values<float>(std::size_t{rows} * columns, 0, 255);
  const yoke::vector<float> weights(taps);

  yoke::matrix<float> image(rows, columns, plain);
  yoke::matrix<float> between;
  for (int repeat = 0; repeat < 3; ++repeat) {
    between = yoke::map_overlap(blur, image, yoke::radius{0, spread}, yoke::edge::nearest,
                                yoke::whole(weights), 0, 1);
    image = yoke::map_overlap(blur, between, yoke::radius{spread, 0}, yoke::edge::nearest,
                              yoke::whole(weights), 1, 0);
  }

  for (int repeat = 0; repeat < 3; ++repeat) {
    const auto before = std::exchange(plain, std::vector<float>(plain.size()));
    for (std::size_t at = 0; at < plain.size(); ++at) {
      for (std::size_t tap = 0; tap < taps.size() * taps.size(); ++tap) {
        const int row = std::clamp(static_cast<int>(at / columns + tap / taps.size()) - spread, 0, rows - 1);
        const int column =
            std::clamp(static_cast<int>(at % columns + tap % taps.size()) - spread, 0, columns - 1);
        const int index = row * columns + column;
        plain[at] +=
            taps[tap / taps.size()] * taps[tap % taps.size()] * before[static_cast<std::size_t>(index)];
      }
    }
  }
  return example::compare("the blurred image", image.read(), plain, 1e-3);
}
