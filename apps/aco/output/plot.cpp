// A picture of each instance: its Gantt chart, and under that how its cost fell.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "aco/output/output.hpp"
#include "common/svg.hpp"

namespace yoke::apps::aco {
namespace {

using svg::label;

constexpr double picture_width = 960;
constexpr double left_edge = 170;
constexpr double right_edge = 925;
constexpr double labelled_row = 14;
constexpr std::size_t most_labelled_jobs = 60;
constexpr double curve_height = 140;

constexpr std::string_view picture_style =
    ".grid{stroke:#ddd}.on-time{fill:#2f6fb0}.late{fill:#d9622b}.due{fill:#222}"
    ".curve{fill:none;stroke:#2f6fb0;stroke-width:2}.known{stroke:#222;stroke-dasharray:4 3}";

// From figures to places in the picture.
struct axis {
  double least;
  double most;
  double from;
  double to;

  [[nodiscard]] double at(double figure) const {
    return std::lerp(from, to, (figure - least) / (most - least));
  }

  // Round figures, no finer than `finest`.
  [[nodiscard]] std::vector<double> ticks(double about, double finest) const {
    const double rough = std::max((most - least) / about, finest);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    std::vector<double> all;
    for (int i = 0; i <= about && (std::ceil(least / step) + i) * step <= most; ++i)
      all.push_back((std::ceil(least / step) + i) * step);
    return all;
  }
};

std::string rule(double x1, double y1, double x2, double y2, std::string_view kind) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' class='{}'/>\n", x1, y1, x2, y2, kind);
}

std::string tick_text(double units, int decimals) { return as_decimal(std::llround(units), decimals); }

std::string upright_grid(const axis& across, std::string_view name, int decimals, double top, double bottom) {
  std::string drawn = label((across.from + across.to) / 2, bottom + 30, "middle", name);
  for (const double tick : across.ticks(10, 1)) {
    drawn += rule(across.at(tick), top, across.at(tick), bottom, "grid") +
             label(across.at(tick), bottom + 14, "middle", tick_text(tick, decimals));
  }
  return drawn;
}

// Both draw downwards from `y`, and move it on.
std::string gantt_chart(const instance& own, double& y) {
  const problem& task = own.task;
  const std::vector<scheduled_job> table = timetable(task.jobs, own.found.order);
  const auto jobs = static_cast<double>(table.size());
  const double row = labelled_row * std::min(1.0, most_labelled_jobs / jobs);
  const axis time{0, std::max(1.0, static_cast<double>(table.back().end)), left_edge, right_edge};
  std::string drawn = label(left_edge, y, "",
                            "Jobs over time: blue if on time, orange if late. A black mark is the due date.");
  y += 10;
  drawn += upright_grid(time, "Time", task.time_decimals, y, y + row * jobs);
  for (const scheduled_job& each : table) {
    const auto at = [&](std::int64_t units) { return time.at(static_cast<double>(units)); };
    const auto text = [&](std::int64_t units) { return as_decimal(units, task.time_decimals); };
    const std::int64_t due = task.jobs[each.index].due;
    const double height = std::max(0.8 * row, 1.5);
    drawn += fmt::format(
        "<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' class='{}'><title>{}: {} to {}, due "
        "{}</title></rect>\n",
        at(each.start), y, std::max(at(each.end) - at(each.start), 1.5), height,
        each.tardiness > 0 ? "late" : "on-time", svg::escaped(task.name_of(each.index)), text(each.start),
        text(each.end), text(due));
    if (due >= 0 && due <= table.back().end)
      drawn += fmt::format("<rect x='{:.1f}' y='{:.1f}' width='1.5' height='{:.1f}' class='due'/>\n",
                           at(due) - 0.75, y, height);
    if (table.size() <= most_labelled_jobs)
      drawn += label(left_edge - 8, y + 10, "end", svg::shortened(task.name_of(each.index)));
    y += row;
  }
  y += 60;
  return drawn;
}

std::string convergence_curve(const instance& own, double& y) {
  const std::vector<improvement>& history = own.found.history;
  const improvement lowest = history.back();
  const auto least = static_cast<double>(std::min(lowest.cost, own.best_known.value_or(lowest.cost)));
  const auto most = static_cast<double>(history.front().cost);
  const double margin = std::max({(most - least) / 10, 1e-9 * most, 1.0});

  const std::string dashes = own.best_known ? " The dashed line is the best known." : "";
  std::string drawn = label(left_edge, y, "", "The best cost after each iteration." + dashes);
  y += 10;
  const axis round{0, static_cast<double>(own.found.iterations), left_edge, right_edge};
  const axis cost{std::max(least - margin, 0.0), most + margin, y + curve_height, y};
  drawn += upright_grid(round, "Iteration", 0, y, y + curve_height);
  drawn += label(left_edge - 8, y - 10, "end", "Cost");
  for (const double tick : cost.ticks(5, 1)) {
    drawn += rule(left_edge, cost.at(tick), right_edge, cost.at(tick), "grid") +
             label(left_edge - 8, cost.at(tick) + 4, "end", tick_text(tick, own.task.cost_decimals()));
  }
  const auto level = [&](std::int64_t units) { return cost.at(static_cast<double>(units)); };
  if (own.best_known && *own.best_known <= history.front().cost)
    drawn += rule(left_edge, level(*own.best_known), right_edge, level(*own.best_known), "known");
  std::string steps = fmt::format("M{} {:.1f}", left_edge, level(history.front().cost));
  for (const improvement& each : history)
    steps += fmt::format("H{:.1f}V{:.1f}", round.at(static_cast<double>(each.iteration)), level(each.cost));
  y += curve_height + 44;
  return drawn + fmt::format("<path d='{}H{}' class='curve'/>\n", steps, right_edge);
}

}  // namespace

std::string as_svg(const std::vector<instance>& solved) {
  std::string body;
  double y = 0;
  for (const instance& own : solved) {
    const std::string cost = as_decimal(own.found.cost, own.task.cost_decimals());
    body +=
        label(left_edge, y + 28, "title", fmt::format("{}: total weighted tardiness {}", own.title(), cost));
    y += 50;
    body += gantt_chart(own, y);
    body += convergence_curve(own, y);
  }
  return svg::picture(picture_width, y, picture_style, body);
}

}  // namespace yoke::apps::aco
