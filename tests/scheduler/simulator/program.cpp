// Drawing a program, and solving it by dynamic programming over where its arrays are.
#include "scheduler/simulator/program.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scheduler/simulator/dice.hpp"

namespace yoke::simulator {
namespace {

constexpr double launch_seconds = 8e-6;
constexpr double seconds_to_share = 0.3e-3;

// Each array has two bits: whether it is current on the host, and on the GPU.
using places = std::size_t;

places bit_of(std::size_t array, way where) { return places{where == way::gpu ? 2U : 1U} << 2 * array; }

std::pair<places, double> after(const program& task, const step& own, way where, places held, double now) {
  if (where == way::gpu) now = std::max(now, task.start);
  for (const std::size_t array : own.reads) {
    if ((held & bit_of(array, where)) == 0) now += task.seconds_to_copy(task.bytes[array]);
    held |= bit_of(array, where);
  }
  if (own.writes) held = (held & ~(places{3} << 2 * *own.writes)) | bit_of(*own.writes, where);
  return {held, now + task.seconds_of(own, where, std::max(0.0, task.start - now))};
}

step draw_pass(dice& roll, const program& task, double speed_up) {
  constexpr double quickest_bytes_a_second = 1e11;
  step made{.reads = {roll.below(task.bytes.size())}};
  if (const std::size_t second = roll.below(2 * task.bytes.size());
      second < task.bytes.size() && second != made.reads[0])
    made.reads.push_back(second);
  if (roll.below(5) != 0) made.writes = roll.below(task.bytes.size());
  made.on_cores =
      (task.bytes_read(made) + task.bytes_written(made)) / quickest_bytes_a_second * roll.log_uniform(1, 100);
  made.on_gpu = launch_seconds + made.on_cores / (speed_up * roll.log_uniform(1.0 / 3, 3));
  return made;
}

}  // namespace

double program::seconds_to_copy(double size) const noexcept {
  return size == 0 ? 0 : launch_seconds + size / bytes_a_second;
}

double program::bytes_read(const step& own) const noexcept {
  double all = 0;
  for (const std::size_t array : own.reads) all += bytes[array];
  return all;
}

double program::bytes_written(const step& own) const noexcept { return own.writes ? bytes[*own.writes] : 0; }

double program::streamed(const step& own) const noexcept {
  return own.on_gpu +
         slowness_of_sharing * (seconds_to_copy(bytes_read(own)) + seconds_to_copy(bytes_written(own)));
}

double program::seconds_of(const step& own, way where, double wait) const noexcept {
  if (where != way::shared) return where == way::gpu ? own.on_gpu : own.on_cores;
  const double alone = std::min(wait, own.on_cores);
  return seconds_to_share + alone + (1 - alone / own.on_cores) / (1 / own.on_cores + 1 / streamed(own));
}

program draw_program(std::uint64_t seed) {
  dice roll(seed);
  program task{.bytes_a_second = roll.log_uniform(1e10, 5e10), .start = roll.log_uniform(0.1, 1)};
  const double largest = roll.log_uniform(1e6, 1e9);
  for (std::size_t arrays = 2 + roll.below(3); arrays != 0; --arrays)
    task.bytes.push_back(task.bytes.empty() || roll.below(3) != 0 ? largest
                                                                  : largest / roll.log_uniform(4, 1000));

  const double speed_up = roll.log_uniform(0.3, 100);
  double a_round = 0;
  for (std::size_t passes = 2 + roll.below(7); passes != 0; --passes)
    a_round += task.steps.emplace_back(draw_pass(roll, task, speed_up)).on_cores;
  const auto now_and_then = [&] { return static_cast<std::uint64_t>(roll.log_uniform(1, 30)); };
  if (roll.below(4) == 0)
    task.steps.push_back({.reads = {roll.below(task.bytes.size())}, .every = now_and_then()});
  if (roll.below(4) == 0)
    task.steps.push_back({.writes = roll.below(task.bytes.size()), .every = now_and_then()});
  task.rounds = static_cast<std::uint64_t>(std::clamp(roll.log_uniform(0.02, 30) / a_round, 5.0, 2000.0));
  task.slowness_of_sharing = roll.log_uniform(1, 8);
  return task;
}

double ideal_seconds(const program& task) {
  std::vector<double> soonest(places{1} << 2 * task.bytes.size(), INFINITY);
  soonest[(soonest.size() - 1) / 3] = 0;  // all on the host
  double on_cores = 0;
  for (std::uint64_t round = 0; round < task.rounds; ++round) {
    for (const step& own : task.steps) {
      if (round % own.every != 0) continue;
      on_cores += own.on_cores;
      std::vector<double> next(soonest.size(), INFINITY);
      for (places held = 0; held < soonest.size(); ++held) {
        for (const way where : {way::cores, way::gpu, way::shared}) {
          if (std::isinf(soonest[held]) || (where != way::cores && !own.is_a_pass())) break;
          const auto [then, time] = after(task, own, where, held, soonest[held]);
          next[then] = std::min(next[then], time);
        }
      }
      soonest = std::move(next);
    }
  }
  return std::min(on_cores, std::max(std::ranges::min(soonest), task.start) + task.start / 2);
}

}  // namespace yoke::simulator
