// Moving averages of live readings: each sensor pushes from its own thread, and has windows of its own.
#include <array>
#include <cstddef>
#include <thread>

#include <yoke/yoke.hpp>

#include "compare.hpp"

namespace {

struct reading {
  std::size_t sensor;
  double value;
};

bool is_plausible(const reading& one) { return one.value < 90; }

reading mean(const std::vector<reading>& some) {
  reading all{some.front().sensor, 0};
  for (const reading& each : some) all.value += each.value / static_cast<double>(some.size());
  return all;
}

std::vector<double> readings_of(std::size_t sensor) {
  return example::random_values<double>(1000, 0, 100, static_cast<unsigned>(sensor));
}

}  // namespace

int main() {
  constexpr std::size_t sensors = 4;
  std::array<double, sensors> highest{};
  const auto averages = yoke::pipe(
      yoke::filter(is_plausible), yoke::farm(yoke::pipe(yoke::window(10, 5), mean)).by_key(&reading::sensor));
  auto live = yoke::start<reading>(
      averages, [&](reading one) { highest.at(one.sensor) = std::max(highest.at(one.sensor), one.value); });
  {
    std::array<std::jthread, sensors> threads;
    for (std::size_t sensor = 0; sensor < sensors; ++sensor) {
      threads.at(sensor) = std::jthread([&live, sensor] {
        for (const double value : readings_of(sensor)) live.push({sensor, value});
      });
    }
  }
  live.finish();

  std::array<double, sensors> plain{};
  for (std::size_t sensor = 0; sensor < sensors; ++sensor) {
    std::vector<double> values = readings_of(sensor);
    std::erase_if(values, [](double value) { return value >= 90; });
    for (std::size_t first = 0; first + 10 <= values.size(); first += 5) {
      double sum = 0;
      for (std::size_t i = first; i < first + 10; ++i) sum += values[i];
      plain.at(sensor) = std::max(plain.at(sensor), sum / 10);
    }
  }
  return example::compare("each sensor's highest average", highest, plain, 1e-9);
}
