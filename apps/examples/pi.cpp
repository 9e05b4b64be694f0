// Estimates pi by throwing darts, on every core and GPU at once. The README shows this program.
// clang-format off
#include <iostream>

#include <yoke/yoke.hpp>

constexpr auto hits_of = YOKE_FN((uint64_t player) {  // one text for the cores, CUDA and OpenCL
  yoke::rng darts = yoke::rng_start(1, player);
  int hits = 0;
  for (int i = 0; i < 1000; ++i) {
    const float x = yoke::rng_float(&darts);
    const float y = yoke::rng_float(&darts);
    if (x * x + y * y < 1) ++hits;
  }
  return hits;
});

int main() {
  const auto play = yoke::pipe(yoke::hyb_farm(hits_of), yoke::fold(0.0, std::plus()));
  std::cout << 4 * yoke::run(play, yoke::index_range{0, 100'000}).front() / 1e8 << '\n';
}
