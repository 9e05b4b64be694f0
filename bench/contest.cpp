// Timing a contender, and checking its answer.
#include "contest.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include <yoke/core/placement.hpp>

#include "targets.hpp"

namespace yoke::bench {
namespace {

constexpr std::size_t usual_calls = 15;
constexpr std::size_t fewest_calls = 3;
constexpr double most_seconds = 3;
constexpr double least_seconds = 0.05;
constexpr std::chrono::milliseconds until_idle_threads_sleep(30);

}  // namespace

double median_seconds_of(const std::function<void()>& call) {
  std::this_thread::sleep_for(until_idle_threads_sleep);
  call();
  std::vector<double> times;
  for (double spent = 0;
       times.size() < (spent < most_seconds ? usual_calls : fewest_calls) || spent < least_seconds;)
    spent += times.emplace_back(seconds_of(call));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double median_ratio_of(const std::function<void()>& one, const std::function<void()>& other,
                       std::size_t pairs) {
  std::vector<double> ratios;
  while (ratios.size() < pairs) {
    const double seconds = seconds_of(one);
    ratios.push_back(seconds / seconds_of(other));
  }
  std::ranges::sort(ratios);
  return ratios[pairs / 2];
}

void add_contest(const std::string& task, const std::vector<contender>& contenders, double tolerance) {
  const auto first_answer = std::make_shared<std::optional<double>>();
  for (const contender& each : contenders) {
    if (each.placement.empty()) continue;
    add_measurement(task + "/" + each.name, [=] {
      const on scope(each.placement);
      const trial prepared = each.prepare();
      const double seconds = median_seconds_of(prepared.call);
      const double answer = prepared.answer();
      const double expected = first_answer->value_or(answer);
      *first_answer = expected;
      if (!(std::abs(answer - expected) < tolerance * std::abs(expected)))
        throw std::runtime_error(
            fmt::format("{}: {} gives {}, and another {}\n", task, each.name, answer, expected));
      return 1 / seconds;
    });
  }
}

std::string first_gpu(backend wanted) {
  for (const device each : devices()) {
    if (each.info().is_gpu && each.info().backend == wanted) return each.name();
  }
  return "";
}

}  // namespace yoke::bench
