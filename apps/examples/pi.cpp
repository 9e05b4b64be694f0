// Estimates pi by throwing darts, on every core and GPU at once. The README shows this program.
// clang-format off
#include <iostream>
#include <numeric>

#include <yoke/yoke.hpp>

YOKE_DEF(hits_of, (uint64_t player) {  // one text for the CPU, CUDA and OpenCL
  yoke::rng darts = yoke::rng_start(1, player);
  uint32_t hits = 0;
  for (int i = 0; i < 1000; ++i) {
    const float x = yoke::rng_float(&darts);
    const float y = yoke::rng_float(&darts);
    if (x * x + y * y < 1) ++hits;
  }
  return hits;
});

int main() {
  const yoke::kernel play(R"(
    YOKE_KERNEL void play(YOKE_GLOBAL uint32_t* hits, uint64_t count, uint64_t first) {
      if (global_id() < count) hits[global_id()] = hits_of(first + global_id());
    })", "play");
  const auto players = yoke::hyb_cluster(yoke::cluster(hits_of), yoke::offload<uint32_t>(play));
  const auto hits = yoke::run(players, std::array{yoke::index_range{0, 100'000}}).front();
  std::cout << 4 * std::accumulate(hits.begin(), hits.end(), 0.0) / 1e8 << '\n';
}
