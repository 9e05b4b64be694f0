// Choosing a way, and guessing at what has not been measured.
#include <algorithm>
#include <cmath>

#include <yoke/scheduler/detail/pass_policy.hpp>

namespace yoke::detail {
namespace {

constexpr double patience_with_ways = 100;  // times the cost of a trial
constexpr double hope_when_unsettled = 0.6;
constexpr double like_sizes = 1.2;

}  // namespace

way_choice choose_way(std::span<const way_cost> ways) {
  way_choice made;
  const auto now_costs = [&](std::size_t i) { return ways[i].run + ways[i].unpaid; };
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (now_costs(i) < now_costs(made.chosen)) made.chosen = i;
  }
  for (std::size_t i = 0; i < ways.size() && !made.is_trial; ++i) {
    // A trial takes some passes, and the data may have to come back afterwards.
    made.is_trial =
        i != made.chosen &&
        ways[i].idle >
            patience_with_ways * (std::max(2 * ways[i].run, cost_curve::settling_seconds) + 3 * ways[i].move);
    if (made.is_trial) made.chosen = i;
  }

  made.rival = made.chosen;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (i != made.chosen && ways[i].move > 0 &&
        (made.rival == made.chosen || ways[i].run < ways[made.rival].run))
      made.rival = i;
  }
  if (made.rival != made.chosen)
    made.payment = (ways[made.chosen].run - ways[made.rival].run) / ways[made.rival].move;
  return made;
}

double regret_without_a_gpu(double seconds, double bytes_read) {
  return bytes_read > 0 ? seconds * hoped_bytes_a_second / bytes_read : 0;
}

double regret_after(double before, double payment, bool moves) {
  return moves ? 0 : std::clamp(before + payment, 0.0, 1.0);
}

double estimate(const cost_curve& measured, double units, double guess) {
  const cost_curve::timing* near = measured.nearest(units);
  if (near == nullptr) return guess;
  const double ratio = units / near->units;
  const bool is_alike = ratio < like_sizes && ratio > 1 / like_sizes;
  if (is_alike && near->is_settled()) return near->at_size(units);
  if (is_alike && near->sampled < cost_curve::settling_seconds) return 0;  // it costs little to make sure

  // A small pass may have been all latency, or have left most of the device idle.
  const double hoped = hope_when_unsettled * near->seconds * (ratio > 1 ? std::sqrt(ratio) : ratio);
  return near->is_settled() ? hoped : std::min(guess, hoped);
}

}  // namespace yoke::detail
