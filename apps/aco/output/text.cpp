// Numbers and tables for people.
#include "common/text.hpp"

#include <fmt/format.h>

#include "aco/output/output.hpp"
#include "common/text_table.hpp"
#include "common/usage.hpp"

namespace yoke::apps::aco {
namespace {

std::string gap_as_text(const instance& own) {
  const std::optional<double> gap = own.gap();
  if (gap == 0) return "0";
  return gap ? fmt::format("{:+.3g}%", 100 * *gap)
             : fmt::format("+{}", as_decimal(own.found.cost, own.task.cost_decimals()));
}

std::string schedule_as_text(const instance& own) {
  const problem& task = own.task;
  text_table rows{{"", "Job", "Time", "Weight", "Due", "Start", "End", "Tardiness", "Cost"}};
  std::size_t late = 0;
  for (const scheduled_job& each : timetable(task.jobs, own.found.order)) {
    std::vector<std::string> cells = figures_of(task, each);
    cells.insert(cells.begin(), {std::to_string(rows.size()), task.name_of(each.index)});
    rows.push_back(std::move(cells));
    late += each.tardiness > 0 ? 1 : 0;
  }
  std::string text = fmt::format("{}\n{}: {}, {} late, after {} in {:.2f} s\nTotal weighted tardiness: {}\n",
                                 aligned(rows, {1}), own.title(), counted(task.jobs.size(), "job"), late,
                                 counted(own.found.iterations, "iteration"), own.found.seconds,
                                 as_decimal(own.found.cost, task.cost_decimals()));
  if (own.best_known)
    text += fmt::format("Best known: {}, gap {}\n", as_decimal(*own.best_known, task.cost_decimals()),
                        gap_as_text(own));
  return text;
}

std::string summary_as_text(const std::vector<instance>& solved) {
  const bool has_gaps = solved.front().best_known.has_value();
  text_table rows{{"Instance", "Jobs", "Iterations", "Seconds", "Cost"}};
  if (has_gaps) rows.front().insert(rows.front().end(), {"Best known", "Gap"});
  std::size_t reached = 0;
  for (const instance& own : solved) {
    const int decimals = own.task.cost_decimals();
    rows.push_back({own.title(), std::to_string(own.task.jobs.size()), std::to_string(own.found.iterations),
                    fmt::format("{:.3f}", own.found.seconds), as_decimal(own.found.cost, decimals)});
    if (!own.best_known) continue;
    rows.back().insert(rows.back().end(), {as_decimal(*own.best_known, decimals), gap_as_text(own)});
    reached += own.found.cost <= *own.best_known ? 1U : 0U;
  }
  const std::string score =
      has_gaps ? fmt::format("{} of {} reached the best known cost. ", reached, solved.size()) : "";
  return fmt::format("{}\n{}For the schedules, use --out, --json or --instance.\n", aligned(rows, {0}),
                     score);
}

}  // namespace

std::string instance::title() const {
  return is_one_of_many ? fmt::format("{} #{}", task.name, number) : task.name;
}

std::optional<double> instance::gap() const {
  if (found.cost == best_known) return 0;
  const std::int64_t best = best_known.value_or(0);
  if (best == 0) return std::nullopt;
  return static_cast<double>(found.cost - best) / static_cast<double>(best);
}

std::string as_decimal(std::int64_t units, int decimals) {
  std::string digits = fmt::format("{:0{}}", std::abs(units), decimals + 1);
  digits.insert(digits.size() - static_cast<std::size_t>(decimals), 1, '.');
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return fmt::format("{}{}", units < 0 ? "-" : "", digits);
}

std::vector<std::string> figures_of(const problem& task, const scheduled_job& placed) {
  const job& own = task.jobs[placed.index];
  const auto time = [&](std::int64_t units) { return as_decimal(units, task.time_decimals); };
  return {time(own.time),
          as_decimal(own.weight, task.weight_decimals),
          time(own.due),
          time(placed.start),
          time(placed.end),
          time(placed.tardiness),
          as_decimal(own.weight * placed.tardiness, task.cost_decimals())};
}

std::string as_text(const std::vector<instance>& solved, const std::vector<device_usage>& devices) {
  return (solved.size() == 1 ? schedule_as_text(solved.front()) : summary_as_text(solved)) +
         usage_as_text(devices);
}

}  // namespace yoke::apps::aco
