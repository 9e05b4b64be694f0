// Drawing a scenario, and solving it.
#include "scheduler/simulator/scenario.hpp"

#include <algorithm>
#include <numeric>

#include "scheduler/simulator/dice.hpp"

namespace yoke::simulator {
namespace {

constexpr std::uint64_t items_in_a_pipe_of_clusters = 12;

// The `x`, within a wide range, from which `holds`.
double least_that(const auto& holds) {
  double low = 1e-15;
  double high = 1e9;
  while (high > low * (1 + 1e-7)) {
    const double middle = std::sqrt(low * high);
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

// In jobs a second.
double rate_of(const scenario& task, const stage& job, std::size_t index) {
  const processor& own = task.machine[index];
  const double an_item = job.per_item[index] + (job.is_farm && own.is_gpu ? own.launch : 0);
  return 1 / (an_item * static_cast<double>(task.items * (job.is_farm ? 1 : job.size)));
}

// Whether the processors, with that many seconds each, can do both stages: each does what suits it best.
bool suffice(const scenario& task, const std::vector<double>& seconds) {
  const stage& first = task.stages.front();
  const stage& last = task.stages.back();
  std::vector<std::size_t> order(seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return rate_of(task, last, i) / rate_of(task, first, i); });
  double first_left = task.stages.size() == 2 ? 1 : 0;
  double last_left = 1;
  for (const std::size_t i : order) {
    const double on_first = std::clamp(first_left / rate_of(task, first, i), 0.0, seconds[i]);
    first_left -= on_first * rate_of(task, first, i);
    last_left -= (seconds[i] - on_first) * rate_of(task, last, i);
  }
  return first_left < 1e-9 && last_left <= 0;
}

// A processor's seconds at full speed between two times.
double seconds_between(const processor& own, double from, double to) {
  from = std::min(from, to);
  const double change = std::clamp(own.slows_at, from, to);
  return change - from + (to - change) / own.slow_down;
}

// Whether all is done by then, with the GPUs in that bit mask.
bool is_done_by(const scenario& task, double end, unsigned gpus) {
  const processor& cores = task.machine.front();
  std::vector<double> seconds{static_cast<double>(cores.cores) * seconds_between(cores, cores.launch, end)};
  for (std::size_t i = 1; i < task.machine.size(); ++i) {
    const processor& own = task.machine[i];
    const double from = (gpus >> (i - 1) & 1) == 0 ? end : own.joins_at;
    seconds.push_back(seconds_between(own, from + (task.stages.front().is_farm ? 0 : own.launch), end));
    seconds.front() -= own.feeding * seconds_between(cores, from, end);
  }
  seconds.front() = std::max(0.0, seconds.front());
  return suffice(task, seconds);
}

std::vector<processor> draw_machine(dice& roll, double launch) {
  std::vector<processor> machine{
      {.cores = static_cast<std::size_t>(roll.log_uniform(1, 65)), .launch = launch / 20}};
  const std::size_t gpus = roll.below(5);
  const double most_feeding = std::min(1.0, static_cast<double>(machine.front().cores) / 8);
  for (std::size_t i = 0; i < gpus; ++i)
    machine.push_back(
        {.is_gpu = true, .launch = launch * roll.uniform(0.5, 1), .feeding = roll.uniform(0, most_feeding)});
  return machine;
}

// On a core an item takes about a second, until the scenario is scaled. Transfers take up to as long as the
// kernel.
stage draw_stage(dice& roll, std::size_t processors, bool is_farm) {
  stage job{.is_farm = is_farm, .size = 1, .per_item = {roll.log_uniform(0.3, 3)}};
  while (job.per_item.size() < processors)
    job.per_item.push_back(job.per_item.front() / roll.log_uniform(0.01, 1e4) * (1 + roll.uniform(0, 1)));
  return job;
}

// Blocks at random, a ramp, or one costly hump, as in the Mandelbrot set.
std::vector<double> draw_profile(dice& roll, std::size_t blocks) {
  const std::size_t kind = roll.below(3);
  const double centre = roll.uniform(0, 1);
  std::vector<double> costs(blocks);
  for (std::size_t i = 0; i < blocks; ++i) {
    const double at = (static_cast<double>(i) + 0.5) / static_cast<double>(blocks);
    const double hump = 1 + 20 * std::exp(-50 * (at - centre) * (at - centre));
    costs[i] = kind == 0 ? roll.log_normal() : kind == 1 ? 0.02 + (centre < 0.5 ? at : 1 - at) : hump;
  }
  const double mean = std::reduce(costs.begin(), costs.end()) / static_cast<double>(blocks);
  for (double& each : costs) each /= mean;
  return costs;
}

scenario scaled(scenario task, double factor) {
  for (stage& job : task.stages) {
    for (double& each : job.per_item) each *= factor;
  }
  return task;
}

void scale_to(scenario& task, double seconds) {
  task = scaled(task,
                least_that([&](double factor) { return !is_done_by(scaled(task, factor), seconds, ~0U); }));
}

// On the slowest processor a farm's item takes from 1/100 to 1/30 of the time. A coarse one takes that on a
// core, so on a slow GPU it may outlast the job.
void fill_with_items(dice& roll, scenario& task, double seconds, bool is_coarse) {
  double an_item = 0;
  for (const stage& job : task.stages)
    an_item += is_coarse ? job.per_item.front() : std::ranges::max(job.per_item);
  task = scaled(task, seconds * roll.log_uniform(1.0 / 100, 1.0 / 30) / an_item);
  const auto is_too_many = [&](double items) {
    task.items = static_cast<std::uint64_t>(items) + 1;
    return !is_done_by(task, seconds, ~0U);
  };
  is_too_many(least_that(is_too_many));
}

// On the slowest processor an index takes from a millionth to a hundredth of the item's time.
void cut_finely(dice& roll, stage& job, double seconds) {
  const double size = std::ranges::max(job.per_item) / (seconds * roll.log_uniform(1e-6, 1e-2));
  job.size = static_cast<std::uint64_t>(size) + 1;
  for (double& each : job.per_item) each /= static_cast<double>(job.size);
}

void add_mishaps(dice& roll, scenario& task, double seconds, trouble added) {
  task.noise = roll.uniform(0, 0.1);
  for (processor& each : task.machine) {
    if (each.is_gpu && roll.below(2) == 0) each.joins_at = roll.uniform(0, seconds / 2);
    each.spikes_at.resize(roll.below(3));
    for (double& at : each.spikes_at) at = roll.uniform(0, seconds);
    std::ranges::sort(each.spikes_at);
    each.spike = roll.uniform(0, 0.01) * seconds;
  }
  if (added == trouble::irregular) {
    for (stage& job : task.stages)
      job.profile = draw_profile(roll, job.is_farm ? std::min<std::uint64_t>(task.items, 4096) : 256);
  }
  if (added == trouble::slow_down) {
    const double half_way = ideal_seconds(task) / 2;
    processor& victim = task.machine[roll.below(task.machine.size())];
    victim.slows_at = half_way;
    victim.slow_down = roll.log_uniform(2, 10);
  }
}

}  // namespace

scenario draw(std::uint64_t seed, shape kind, trouble added) {
  dice roll(seed);
  const double launch = roll.log_uniform(5e-6, 50e-6);
  scenario task{.machine = draw_machine(roll, launch), .length = roll.log_uniform(1e2, 1e6)};
  const bool is_farm = kind == shape::pipe ? roll.below(2) == 0 : kind != shape::cluster;
  // The ideal pays for one launch, and each of a pipe's items for its own.
  if (kind == shape::pipe && !is_farm) task.length = roll.log_uniform(1e2 * items_in_a_pipe_of_clusters, 1e6);
  task.stages.resize(kind == shape::pipe ? 2 : 1);
  for (stage& job : task.stages) job = draw_stage(roll, task.machine.size(), is_farm);

  double seconds = task.length * launch;
  if (is_farm) {
    fill_with_items(roll, task, seconds, kind == shape::coarse_farm);
  } else {
    task.items = kind == shape::pipe ? items_in_a_pipe_of_clusters : 1;
    scale_to(task, seconds);
    for (stage& job : task.stages) cut_finely(roll, job, seconds / static_cast<double>(task.items));
  }
  add_mishaps(roll, task, seconds, added);
  return task;
}

double work_in(const stage& job, index_range own, std::uint64_t count) {
  const double block = static_cast<double>(count) / static_cast<double>(job.profile.size());
  const double first = static_cast<double>(own.first) / block;
  const double last = static_cast<double>(own.last) / block;
  double sum = 0;
  for (auto i = static_cast<std::size_t>(first); i < job.profile.size() && static_cast<double>(i) < last; ++i)
    sum += job.profile[i] *
           (std::min(last, static_cast<double>(i + 1)) - std::max(first, static_cast<double>(i)));
  return sum * block;
}

double ideal_seconds(const scenario& task) {
  double least = INFINITY;
  for (unsigned gpus = 0; gpus < 1U << (task.machine.size() - 1); ++gpus)
    least = std::min(least, least_that([&](double end) { return is_done_by(task, end, gpus); }));
  return least;
}

}  // namespace yoke::simulator
