// Millions of whole seasons a second, through the code of `yoke football season`, with devices already
// started.
#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>

#include <yoke/yoke.hpp>

#include "football/season/sides.hpp"
#include "football/season/simulate.hpp"
#include "plain_season.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using namespace apps::football;
using player = std::function<tally(std::uint64_t)>;

const random_league& league() {
  static const random_league made;
  return made;
}

// Seasons a second, roughly. This also compiles the kernel and warms the device up.
double rough_rate(const player& play) {
  play(1000);
  for (std::uint64_t runs = 1000;; runs *= 4) {
    if (seconds_of([&] { play(runs); }) <= 0.2) continue;
    const double seconds = seconds_of([&] { play(runs); });  // the first may have set up a queue
    if (seconds > 0.1) return static_cast<double>(runs) / seconds;
  }
}

// Each measurement is one job of about a second, from which the scheduler learns afresh.
void add_rate(const std::string& name, player play) {
  add_measurement(name, [play = std::move(play), runs = std::make_shared<std::uint64_t>()] {
    if (*runs == 0) *runs = static_cast<std::uint64_t>(rough_rate(play));
    tally sum;
    const double seconds = seconds_of([&] { sum = play(*runs); });
    league().check(sum, *runs);
    return static_cast<double>(*runs) / seconds / 1e6;
  });
}

player placed(const std::string& devices, bool is_head_to_head = false) {
  return [=](std::uint64_t runs) {
    const on scope(devices);
    return simulate(is_head_to_head ? league().head_to_head() : league().plan(), {runs}).sum;
  };
}

// Holds each of the GPU's results back until a device of `rate` seasons a second would have had it.
class throttle {
 public:
  explicit throttle(double rate) : rate_(rate) {}

  [[nodiscard]] std::chrono::steady_clock::time_point book(std::uint64_t runs) {
    const std::scoped_lock lock(mutex_);
    const std::chrono::duration<double> cost(static_cast<double>(runs) / rate_);
    free_at_ = std::max(free_at_, std::chrono::steady_clock::now()) +
               std::chrono::round<std::chrono::nanoseconds>(cost);
    return free_at_;
  }

 private:
  double rate_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point free_at_;
};

player slowed_to_the_cores(const std::string& devices) {
  return [devices](std::uint64_t runs) {
    static throttle brake(rough_rate(placed("cpu")));
    const on scope(devices);
    const gpu_side gpu(league().plan(), 1);
    const auto slowed = [gpu](index_range part) {
      const auto due = brake.book(part.size());
      tally sum = gpu(part);
      std::this_thread::sleep_until(due);
      return sum;
    };
    const auto seasons =
        hyb_cluster(cpu_side{&league().plan(), 1}, slowed).uses(gpu.season_kernel()).reduce(std::plus());
    return run(seasons, std::array{index_range{0, runs}}).front();
  };
}

}  // namespace

std::vector<target> add_season_rates() {
  using enum target::sense;
  add_rate("plain", [](std::uint64_t runs) { return league().play_plainly(runs); });
  add_rate("seq", placed("seq"));
  add_rate("cpu", placed("cpu"));
  add_rate("head-to-head/seq", placed("seq", true));
  std::vector<target> targets{
      {"plain loop: million seasons a second", "plain"},
      {"one core: million seasons a second", "seq"},
      {"one core, against the plain loop", "seq", {"plain"}, at_least, 30},
      {"one core, head to head, against the default", "head-to-head/seq", {"seq"}, at_least, 0.5},
      {"all cores: million seasons a second", "cpu"}};

  std::vector<std::string> gpus;
  for (const device each : devices()) {
    if (each.info().is_gpu) gpus.push_back(each.name());
  }
  for (const std::string& gpu : gpus) {
    add_rate(gpu, placed(gpu));
    add_rate("head-to-head/" + gpu, placed(gpu, true));
    add_rate("cpu," + gpu, placed("cpu," + gpu));
    add_rate("slowed/" + gpu, slowed_to_the_cores(gpu));
    add_rate("slowed/cpu," + gpu, slowed_to_the_cores("cpu," + gpu));
  }
  if (gpus.empty()) gpus.emplace_back("a GPU");
  for (const std::string& gpu : gpus) {
    targets.insert(
        targets.end(),
        {{gpu + ": million seasons a second (the target is an H100's)", gpu, {}, at_least, 800},
         {gpu + ", head to head, against the default", "head-to-head/" + gpu, {gpu}, at_least, 0.5},
         {"cores and " + gpu + ", against the faster alone", "cpu," + gpu, {"cpu", gpu}, at_least, 0.97},
         {"the same, with the GPU slowed to the cores' rate",
          "slowed/cpu," + gpu,
          {"cpu", "slowed/" + gpu},
          at_least,
          1.8}});
  }
  return targets;
}

}  // namespace yoke::bench
