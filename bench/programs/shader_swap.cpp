// Prints a swapped shader's speed over that of the same loop in OpenGL, for textures of the given side.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include <yoke/skeletons/flow_model/flow_model.hpp>

#include "peers/filter_opengl.hpp"

namespace yoke::bench {
namespace {

using floats = std::vector<float>;

floats plain_filter(const floats& x, floats y, std::size_t side) {
  for (int step = 0; step < peers::filter_iterations; ++step) {
    for (std::size_t i = y.size(); i-- > 0;)
      y[i] = peers::filter_a * x[i] + peers::filter_b * y[i % (4 * side) < 4 ? i : i - 4];
  }
  return y;
}

template <class Call>
double checked_seconds_of(const Call& call, const floats& expected) {
  const auto start = std::chrono::steady_clock::now();
  const floats result = call();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (!std::ranges::equal(result, expected,
                          [](float one, float other) { return std::abs(one - other) < 1e-5F; }))
    throw std::runtime_error("a filter's results are wrong");
  return time.count();
}

// They take turns, since a machine's speed drifts by more than the difference.
double speed_against_opengl(std::size_t side) {
  std::mt19937 random(side);
  std::vector inputs(2, floats(4 * side * side));
  for (floats& each : inputs)
    std::ranges::generate(each, [&] { return std::uniform_real_distribution<float>()(random); });
  const floats expected = plain_filter(inputs[0], inputs[1], side);
  const flow_model model =
      flow_model(
          {.size = side,
           .inputs = 2,
           .programs = {{peers::filter_shader, "main", "SHADERLANG_GLSL"}},
           .constants = {{"k", floats{peers::filter_a, peers::filter_b, 1 / static_cast<float>(side)}}}})
          .swap(0, 1)
          .iterations(peers::filter_iterations);
  const peers::filter_loop loop = peers::filter_in_opengl(model.target().info().is_gpu, side);

  std::vector<double> ratios;
  for (double spent = 0; ratios.size() < 9 || (spent < 3 && ratios.size() < 101);) {
    const double ours = checked_seconds_of([&] { return std::move(model(inputs).front()); }, expected);
    const double theirs = checked_seconds_of([&] { return loop(inputs[0], inputs[1]); }, expected);
    ratios.push_back(theirs / ours);
    spent += ours + theirs;
  }
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** arguments) try {
  if (count != 2) throw std::invalid_argument("give the textures' side");
  fmt::print("{}\n", yoke::bench::speed_against_opengl(std::stoul(arguments[1])));
} catch (const std::exception& failure) {
  fmt::print(stderr, "yoke_bench_shader: {}\n", failure.what());
  return 1;
}
