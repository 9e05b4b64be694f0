// Ants a second, on random problems of 300 jobs.
#include <array>
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/core/placement.hpp>

#include "aco/colony/colony.hpp"
#include "common/text.hpp"
#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using apps::aco::problem;
using apps::aco::random_problem;
using apps::aco::search_options;

constexpr std::size_t jobs_in_a_problem = 300;

apps::aco::solution solved_on(const std::string& placement, const problem& task, search_options options) {
  const on scope(placement);
  profile usage;
  options.good_enough = -1;
  return solve(task.jobs, options, usage);
}

// The mean over the benchmarks' 25 kinds of problem.
double milliseconds_an_ant() {
  constexpr std::array levels{0.2, 0.4, 0.6, 0.8, 1.0};
  const search_options options{.iterations = 10};
  double seconds = 0;
  for (const double tardiness : levels) {
    for (const double range : levels)
      seconds += solved_on("seq", random_problem(jobs_in_a_problem, tardiness, range, 1), options).seconds;
  }
  return 1e3 * seconds /
         static_cast<double>(levels.size() * levels.size() * options.ants * options.iterations);
}

// Without the first iteration, which has no trails to follow and starts the GPU.
double ants_a_second(const std::string& placement, std::size_t threads, std::uint64_t ants) {
  const problem task = random_problem(jobs_in_a_problem, 0.6, 0.6, 1);
  if (solved_on(placement, task, {.iterations = 3}).order != solved_on("seq", task, {.iterations = 3}).order)
    throw std::runtime_error(fmt::format("the ants on {} find another order than on seq\n", placement));

  std::vector<std::chrono::steady_clock::time_point> ends;
  const auto note_end = [&](std::uint64_t, std::int64_t) {
    ends.push_back(std::chrono::steady_clock::now());
  };
  solved_on(placement, task,
            {.ants = ants, .threads = threads, .iterations = 3, .after_iteration = note_end});
  return 2 * static_cast<double>(ants) / std::chrono::duration<double>(ends.back() - ends.front()).count();
}

}  // namespace

std::vector<target> add_colony_rates() {
  using enum target::sense;
  constexpr std::uint64_t ants_a_core = 96;
  constexpr std::uint64_t ants_a_gpu = 32'768;
  const auto add_rate = [](const std::string& name, const std::string& placement, std::size_t threads,
                           std::uint64_t ants) {
    if (!placement.empty() && threads <= detail::core_count())
      add_measurement("ants/" + name, [=] { return ants_a_second(placement, threads, ants); });
  };
  const std::string cuda = first_gpu(backend::cuda);
  add_measurement("ants/one", milliseconds_an_ant);
  add_rate("seq", "seq", 1, ants_a_core);
  add_rate("cuda", cuda, 0, ants_a_gpu);
  add_rate("opencl", first_gpu(backend::opencl), 0, ants_a_gpu);
  std::vector<target> targets{
      {"an ant with its local search, 300 jobs, one core: milliseconds", "ants/one", {}, at_most, 3},
      {"ants: a GPU through CUDA, against 16 cores", "ants/cuda", {"ants/cpu/16"}, at_least, 5},
      {"ants: a GPU through OpenCL, against 16 cores", "ants/opencl", {"ants/cpu/16"}, at_least, 5},
      {"ants: 16 cores and a GPU, against the sum of their rates",
       "ants/both/16",
       {"ants/cpu/16", "ants/cuda"},
       at_least,
       0.9,
       true},
      no_loss_from_sharing("ants: 16 cores and a GPU", "ants/both/16", {"ants/cpu/16", "ants/cuda"}),
      {"ants: a GPU alone, against seq", "ants/cuda", {"ants/seq"}}};
  for (const std::size_t threads : {1U, 2U, 4U, 8U, 16U}) {
    add_rate(fmt::format("cpu/{}", threads), "cpu", threads, ants_a_core * threads);
    add_rate(fmt::format("both/{}", threads), cuda.empty() ? "" : "cpu," + cuda, threads, ants_a_gpu);
    for (const std::string side : {"cpu", "both"}) {
      targets.push_back({fmt::format("ants: {}{}, against seq", apps::counted(threads, "core"),
                                     side == "both" ? " and a GPU" : ""),
                         fmt::format("ants/{}/{}", side, threads),
                         {"ants/seq"}});
    }
  }
  return targets;
}

}  // namespace yoke::bench
