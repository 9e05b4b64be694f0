// The command's steps: read everything, solve an instance at a time, and write.
#include "aco/command.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include <yoke/core/file.hpp>

#include "aco/output/output.hpp"
#include "aco/reading/known_costs.hpp"
#include "common/interrupt.hpp"
#include "common/progress.hpp"
#include "common/remark.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

// When no limit is given.
constexpr std::uint64_t usual_idle_iterations = 200;
constexpr double usual_seconds_in_all = 8;
constexpr double least_seconds_each = 0.1;

std::vector<instance> instances_for(const request& asked) {
  if (asked.files.empty()) return {{random_problem(40, 0.6, 0.6, 1)}};
  std::optional<known_costs> known;
  if (asked.best) known.emplace(*asked.best, asked.reading.encoding);
  if (known && !known->names_files() && asked.files.size() > 1)
    throw std::invalid_argument("--best: for several files, give rows of file,optimum");
  std::vector<instance> all;
  for (const std::string& file : asked.files) {
    problem_file read = read_problems(file, asked.reading);
    const std::size_t count = read.instances.size();
    if (asked.instance > count)
      throw std::invalid_argument(
          fmt::format("--instance {}: {} holds {}", asked.instance, file, counted(count, "instance")));
    const std::vector<amount> costs = known ? known->of(file, count) : std::vector<amount>();
    for (const std::string& note : read.notes) remark("{}", note);
    for (std::size_t number = 1; number <= count; ++number) {
      if (asked.instance != 0 && asked.instance != number) continue;
      instance& added = all.emplace_back(instance{std::move(read.instances[number - 1]), number, count > 1});
      if (known) added.best_known = in_units_of(added.task, costs[number - 1]);
    }
  }
  return all;
}

search_options limits_for(const request& asked, std::size_t instances) {
  search_options search = asked.search;
  search.iterations = asked.iterations.value_or(search.iterations);
  search.seconds = asked.seconds.value_or(search.seconds);
  if (!asked.iterations && !asked.seconds) {
    search.idle_iterations = usual_idle_iterations;
    search.seconds = std::max(usual_seconds_in_all / static_cast<double>(instances), least_seconds_each);
  }
  return search;
}

// Drops the instances that Ctrl-C has left no time for.
void solve_in_turn(std::vector<instance>& all, search_options search, profile& usage) {
  std::mutex mutex;
  std::string status = "the first ants are out";
  const progress_line progress([&] {
    const std::scoped_lock lock(mutex);
    return status;
  });

  search.stop = stop_on_interrupt();
  std::size_t begun = 0;
  do {
    instance& own = all[begun++];
    const std::string which = all.size() > 1 ? fmt::format("instance {} of {}, ", begun, all.size()) : "";
    search.good_enough = own.best_known.value_or(0);
    search.after_iteration = [&](std::uint64_t iteration, std::int64_t cost) {
      const std::scoped_lock lock(mutex);
      status = fmt::format("{}iteration {}: best cost {}", which, iteration,
                           as_decimal(cost, own.task.cost_decimals()));
    };
    own.found = solve(own.task.jobs, search, usage);
  } while (begun < all.size() && !was_interrupted());
  all.resize(begun);
}

}  // namespace

std::string command(const request& asked, bool json) {
  std::vector<instance> all = instances_for(asked);
  profile usage;
  solve_in_turn(all, limits_for(asked, all.size()), usage);
  if (was_interrupted()) remark("interrupted; this is the best so far");
  for (const instance& own : all) {
    if (own.found.is_unfinished && own.found.cost > own.best_known.value_or(0))
      remark("{}: time ran out in the middle of the search; more --seconds may well lower the cost",
             own.title());
  }
  if (asked.out) write_file(*asked.out, as_csv(all));
  if (asked.plot) write_file(*asked.plot, as_svg(all));
  return json ? as_json(all, usage.devices()) : as_text(all, usage.devices());
}

}  // namespace yoke::apps::aco
