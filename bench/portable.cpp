// What portable C++ costs: the maths library beside libmvec's and nvcc's, classes beside plain C, and a first
// compilation.
#include <chrono>

#include <fmt/format.h>

#include "examples/black_scholes.hpp"
#include "examples/simpson.hpp"
#include "peers/maths.hpp"
#include "targets.hpp"
#include "workload.hpp"

namespace yoke::bench {
namespace {

// clang-format off
YOKE_CODE(
  template <class T>
  struct dual {
    T value = 0, slope = 0;
    friend dual operator+(dual a, dual b) { return {a.value + b.value, a.slope + b.slope}; }
    friend dual operator*(dual a, dual b) { return {a.value * b.value, a.value * b.slope + a.slope * b.value}; }
  };
  template <int Steps, class T>
  T iterated(T z, const T& c) {
    if constexpr (Steps == 0) return z; else return iterated<Steps - 1>(z * z + c, c);
  }
)
constexpr auto slope_by_classes = YOKE_FN((auto x, auto y) { return iterated<16>(dual<float>{x / 2, 1}, {y / 4, 1}).slope; });
constexpr auto slope_in_c = YOKE_FN((float x, float y) {
  float value = x / 2;
  float slope = 1;
  YOKE_UNROLL(16)
  for (int step = 0; step < 16; step += 2) {
    slope = value * slope + slope * value + 1;
    value = value * value + y / 4;
    slope = value * slope + slope * value + 1;
    value = value * value + y / 4;
  }
  return slope;
});
// clang-format on

void simpson_with_yoke(workload& data) {
  const auto steps = static_cast<int>(data.x.size());
  const double step = (peers::simpson_to - peers::simpson_from) / steps;
  data.number =
      step / 3 *
      reduce(map(example::weighted_height, indices(data.x.size() + 1), steps, peers::simpson_from, step), 0,
             plus);
}

void prices_with_yoke(workload& data) {
  data.result = map(example::call_price, data.x + 1.F, peers::strike, data.y + 0.25F,
                    example::market{peers::rate, peers::volatility});
  this_device().wait();
}

template <const auto& Slope>
void slopes_with(workload& data) {
  data.result = map(Slope, data.x, data.y);
  this_device().wait();
}

// Each call has a text that no cache has seen.
double seconds_to_compile(const std::string& device_name) {
  const on scope(device_name);
  const auto compile = [] {
    const kernel fresh(
        fmt::format("YOKE_KERNEL void k(YOKE_GLOBAL float* y) {{ y[global_id()] = "
                    "exp(iterated<2>(dual<float>{{y[0], {}.f}}, {{}}).slope); }}",
                    std::chrono::system_clock::now().time_since_epoch().count() % 1'000'000'007),
        "k");
    fresh.compile(this_device());
  };
  compile();  // which loads the compiler
  return seconds_of(compile);
}

}  // namespace

std::vector<target> add_portable_cpp() {
  using enum target::sense;
  std::vector<target> targets;
  const auto add_sized = [&](const std::string& placement, int power, const std::string& others,
                             const peers::maths_peers& rivals) {
    const workload_size size{std::size_t{1} << power, 1, 1};
    const std::string where = placement == "cpu" ? "the cores" : "the GPU";
    const auto add = [&](const std::string& what, auto work, const contender& other,
                         const std::string& against, double bound) {
      const std::string task = fmt::format("portable/{}/{}/2^{}", where, what, power);
      add_contest(task, {ours("yoke", placement, size, work), other}, 1e-3);
      targets.push_back({fmt::format("{} of 2^{} on {}, against {}", what, power, where, against),
                         task + "/yoke",
                         {task + "/peer"},
                         at_least,
                         bound});
    };
    add("Simpson", simpson_with_yoke, peer("peer", placement, size, rivals.simpson), others, 0.85);
    add("Black-Scholes", prices_with_yoke, peer("peer", placement, size, rivals.prices), others, 0.85);
    add("classes", slopes_with<slope_by_classes>, ours("peer", placement, size, slopes_with<slope_in_c>),
        "plain C", 0.97);
  };
  for (const int power : {16, 26}) add_sized("cpu", power, "OpenMP with libmvec", peers::maths_on_cores());
  const peers::maths_peers on_cuda = peers::maths_on_cuda();
  const std::string cuda = first_gpu(backend::cuda);
  add_sized(on_cuda.simpson != nullptr ? cuda : "", 27, "nvcc's maths", on_cuda);

  if (!cuda.empty()) add_measurement("portable/compile", [cuda] { return seconds_to_compile(cuda); });
  targets.push_back(
      {"seconds to compile a small function of C++ for CUDA", "portable/compile", {}, at_most, 0.4});
  return targets;
}

}  // namespace yoke::bench
