// The outlines in sixty frames of noise, found on the cores and any GPU.
#include "video_frames.hpp"

#include "compare.hpp"

namespace {

constexpr int rows = 270;
constexpr int columns = 480;

using pixels = std::vector<std::uint8_t>;

pixels noise(std::uint64_t seed) {
  return example::random_values<std::uint8_t>(std::size_t{rows} * columns, 0, 256,
                                              static_cast<unsigned>(seed));
}

// `weights` are a 3 by 3 matrix's, row by row.
int weighed_sum(const pixels& all, int at, const std::array<int, 9>& weights) {
  int sum = 0;
  for (int i = 0; i < 9; ++i) {
    const int row = std::clamp(at / columns + i / 3 - 1, 0, rows - 1);
    const int column = std::clamp(at % columns + i % 3 - 1, 0, columns - 1);
    sum += weights.at(static_cast<std::size_t>(i)) * all.begin()[std::ptrdiff_t{row} * columns + column];
  }
  return sum;
}

void append_outline(const pixels& frame, pixels& all) {
  pixels soft;
  for (int at = 0; at < rows * columns; ++at)
    soft.push_back(static_cast<std::uint8_t>((weighed_sum(frame, at, {1, 2, 1, 2, 4, 2, 1, 2, 1}) + 8) / 16));
  for (int at = 0; at < rows * columns; ++at) {
    const double steepness = std::hypot(weighed_sum(soft, at, {-1, 0, 1, -2, 0, 2, -1, 0, 1}),
                                        weighed_sum(soft, at, {-1, -2, -1, 0, 0, 0, 1, 2, 1}));
    all.push_back(static_cast<std::uint8_t>(std::min(steepness, 255.0)));
  }
}

}  // namespace

int main() {
  constexpr yoke::index_range film{0, 60};
  const auto decode = [](std::uint64_t number) { return example::frame(rows, columns, noise(number)); };
  pixels shown;
  yoke::run(yoke::pipe(yoke::farm(decode), example::outlines()), film, [&](const example::frame& outline) {
    std::ranges::copy(outline.read(), std::back_inserter(shown));
  });

  pixels plain;
  for (const std::uint64_t number : film) append_outline(noise(number), plain);
  return example::compare("each frame's outline", shown, plain, 0);
}
