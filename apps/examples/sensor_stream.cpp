// Each sensor's mean over each minute, from live readings that come out of order. Some come too late to
// count.
#include <chrono>
#include <cstddef>
#include <vector>

#include <yoke/yoke.hpp>

#include "compare.hpp"

namespace {

using namespace std::chrono_literals;

struct reading {
  std::size_t sensor;
  std::chrono::seconds taken;
  double value;
};

struct mean {
  void add(const reading& one) { value += (one.value - value) / ++count; }

  double value = 0;
  int count = 0;
};

constexpr std::size_t sensors = 4;
constexpr std::size_t minutes = 60;
constexpr auto patience = 20s;

// One a second from each sensor, in the order in which they arrive: up to 40 s after they were taken.
std::vector<reading> arrivals() {
  const std::vector<double> values = example::random_values<double>(sensors * minutes * 60, 0, 100);
  std::vector<reading> all;
  for (const double value : values) {
    const std::chrono::seconds now(all.size() / sensors);
    const std::chrono::seconds delay(static_cast<int>(value * 1000) % 41);
    all.push_back({all.size() % sensors, std::max(now - delay, 0s), value});
  }
  return all;
}

std::size_t cell_of(std::size_t sensor, std::chrono::seconds time) {
  return sensor * minutes + static_cast<std::size_t>(time / 1min);
}

}  // namespace

int main() {
  std::vector<double> means(sensors * minutes + 1);  // and the count of late readings
  const auto by_minute = yoke::time_window(&reading::taken, 1min)
                             .lateness(patience)
                             .on_late([&](const reading& /*late*/) { ++means.back(); })
                             .fold(mean(), &mean::add)
                             .by_key(&reading::sensor);
  auto live = yoke::start<reading>(by_minute, [&](const auto& minute) {
    means.at(cell_of(minute.key, minute.begin)) = minute.value.value;
  });
  for (const reading& each : arrivals()) live.push(each);
  live.finish();

  std::vector<mean> sums(means.size());
  std::chrono::seconds latest = 0s;
  for (const reading& each : arrivals()) {
    latest = std::max(latest, each.taken);
    if (std::chrono::floor<std::chrono::minutes>(each.taken) + 1min > latest - patience) {
      sums.at(cell_of(each.sensor, each.taken)).add(each);
    } else {
      ++sums.back().value;
    }
  }
  return example::compare("each minute's mean", means, sums | std::views::transform(&mean::value), 1e-9);
}
