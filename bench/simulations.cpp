// N-body and the Brusselator from skeletons, beside hand-written CUDA.
#include "peers/simulations.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "examples/brusselator.hpp"
#include "examples/nbody.hpp"
#include "targets.hpp"
#include "workload.hpp"

namespace yoke::bench {
namespace {

using namespace example;

static_assert(softening == peers::body_softening && time_step == peers::body_time_step);

// clang-format off
constexpr auto speed_of = YOKE_FN((body own) { return abs(own.speed.x) + abs(own.speed.y); });
constexpr auto stirred = YOKE_FN((uint64_t row, uint64_t column) {
  const rng_block random = rng_at(5, row, column);
  const mixture made = {0.5 + random.x * 0x1p-32, 1 + 5 * 0x1p-32 * random.y};
  return made;
});
constexpr auto unevenness = YOKE_FN((mixture m) { return abs(m.u - 1) + abs(m.v - 3.5); });
// clang-format on

template <class Number, class Elements>
Number* numbers_of(Elements& values) {
  return reinterpret_cast<Number*>(values.write(this_device()).data());
}

trial step_bodies(bool is_peer) {
  const auto place = [](int seed) { return map(uniform, indices(peers::body_count), seed); };
  const auto bodies = std::make_shared<vector<body>>(map(at_rest, place(1), place(2)));
  const auto next = std::make_shared<vector<body>>(peers::body_count);
  const auto with_yoke = [=] {
    *next = map(advance, *bodies, whole(*bodies), peers::body_count);
    this_device().wait();
  };
  const auto by_hand = [bodies, from = numbers_of<float>(*bodies), to = numbers_of<float>(*next)] {
    peers::advance_bodies(from, to);
  };
  return {is_peer ? std::function<void()>(by_hand) : with_yoke,
          [=] { return reduce(map(speed_of, *next), 0.0, plus); }};
}

// 200 attempts at a step, each as long as the error of the one before allows.
template <class Attempt, class Accept>
void take_steps(const Attempt& attempt, const Accept& accept) {
  double h = 1e-6;
  for (int step = 0; step < 200; ++step) {
    const double error = attempt(h);
    if (error <= 1) accept();
    h = next_step(h, error);
  }
}

using field = matrix<mixture>;

// `sum` plus h times the slopes from `Slope` on, each by its weight in that row.
template <std::size_t Row, std::size_t Slope = 0, class Sum>
auto blend(const Sum& sum, double h, const std::vector<field>& slopes) {
  constexpr double weight = peers::slope_weights[Row][Slope];
  if constexpr (weight == 0) {
    return blend<Row, Slope + 1>(sum, h, slopes);
  } else if constexpr (Slope == Row) {
    return map(add_scaled, sum, h * weight, slopes[Slope]);
  } else {
    return blend<Row, Slope + 1>(map(add_scaled, sum, h * weight, slopes[Slope]), h, slopes);
  }
}

class brusselator {
 public:
  void run_with_yoke() {
    restart();
    slopes_[0] = map_overlap(rates, state_, 1, edge::mirror, peers::grid_diffusion);
    const auto attempt = [&](double h) {
      [&]<std::size_t... Row>(std::index_sequence<Row...>) {
        ((slopes_[Row + 1] =
              map_overlap(rates, blend<Row>(state_, h, slopes_), 1, edge::mirror, peers::grid_diffusion)),
         ...);
      }(std::make_index_sequence<5>());
      next_ = blend<5>(state_, h, slopes_);
      slopes_[6] = map_overlap(rates, next_, 1, edge::mirror, peers::grid_diffusion);
      return reduce(map(relative_error, blend<6>(mixture{}, h, slopes_), state_), 0, max) /
             peers::step_tolerance;
    };
    take_steps(attempt, [&] {
      state_.swap(next_);
      slopes_[0].swap(slopes_[6]);
    });
  }

  void run_by_hand() {
    restart();
    peers::brusselator_grids grids{numbers_of<double>(state_), numbers_of<double>(next_)};
    std::ranges::transform(slopes_, grids.slopes.begin(), numbers_of<double, field>);
    peers::first_slope(grids);
    take_steps([&](double h) { return peers::attempt_step(grids, h); },
               [&] {
                 state_.swap(next_);
                 std::swap(grids.state, grids.next);
                 std::swap(grids.slopes[0], grids.slopes[6]);
               });
  }

  [[nodiscard]] double answer() const { return reduce(map(unevenness, state_), 0, plus); }

 private:
  void restart() { state_ = map(stirred, indices(peers::grid_side, peers::grid_side)); }

  field state_;
  field next_{peers::grid_side, peers::grid_side};
  std::vector<field> slopes_{7, next_};
};

trial run_brusselator(void (brusselator::*run)()) {
  const auto model = std::make_shared<brusselator>();
  return {[=] { (*model.*run)(); }, [=] { return model->answer(); }};
}

}  // namespace

std::vector<target> add_simulations() {
  using enum target::sense;
  const std::string cuda = first_gpu(backend::cuda);
  add_contest("n-body", {{"cuda", cuda, [] { return step_bodies(false); }},
                         {"peer", cuda, [] { return step_bodies(true); }}});
  add_contest("brusselator", {{"cuda", cuda, [] { return run_brusselator(&brusselator::run_with_yoke); }},
                              {"auto", cuda.empty() ? "" : "auto",
                               [] { return run_brusselator(&brusselator::run_with_yoke); }},
                              {"peer", cuda, [] { return run_brusselator(&brusselator::run_by_hand); }}});
  return {
      {"N-body, against CUDA tiled through shared memory", "n-body/cuda", {"n-body/peer"}, at_least, 0.95},
      {"Brusselator, against CUDA fused by hand", "brusselator/cuda", {"brusselator/peer"}, at_least, 0.95},
      {"Brusselator under auto, against CUDA", "brusselator/auto", {"brusselator/cuda"}, at_least, 0.9}};
}

}  // namespace yoke::bench
