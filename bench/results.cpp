// Holding figures against their targets, and showing them.
#include "results.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/json.hpp"
#include "common/svg.hpp"

namespace yoke::bench {
namespace {

std::optional<double> figure_for(const target& aim, const std::map<std::string, double>& medians) {
  const auto is_measured = [&](const std::string& name) { return medians.contains(name); };
  if (!is_measured(aim.measurement) || !std::ranges::all_of(aim.against, is_measured)) return std::nullopt;
  if (std::ranges::any_of(aim.against, [&](const std::string& name) { return std::isnan(medians.at(name)); }))
    return NAN;
  double base = aim.against.empty() ? 1 : 0;
  for (const std::string& name : aim.against)
    base = aim.is_against_the_sum ? base + medians.at(name) : std::max(base, medians.at(name));
  return medians.at(aim.measurement) / base;
}

std::string with_unit(double figure, const target& aim) {
  if (std::isnan(figure)) return "FAILED";
  return fmt::format("{:.4g}{}", figure, aim.against.empty() ? "" : "x");
}

std::string bound_of(const target& aim) {
  return (aim.wanted == target::sense::at_least ? "at least " : "at most ") + with_unit(aim.bound, aim);
}

}  // namespace

std::optional<double> result::margin() const {
  if (!figure || aim.wanted == target::sense::none) return std::nullopt;
  if (std::isnan(*figure)) return 0;
  if (*figure == aim.bound) return 1;
  return aim.wanted == target::sense::at_least ? *figure / aim.bound : aim.bound / std::max(*figure, 0.0);
}

std::vector<result> results_of(const std::vector<target>& targets,
                               const std::map<std::string, double>& medians) {
  std::vector<result> all;
  all.reserve(targets.size());
  for (const target& aim : targets) all.push_back({aim, figure_for(aim, medians)});
  return all;
}

std::string results_as_text(const std::vector<result>& all) {
  std::string text = fmt::format("{:<70}{:>12}  {}\n", "What", "Measured", "Target");
  for (const result& each : all) {
    if (!each.figure) continue;
    text += fmt::format("{:<70}{:>12}", each.aim.label, with_unit(*each.figure, each.aim));
    if (each.margin())
      text += fmt::format("  {}: {}", bound_of(each.aim), each.is_missed() ? "MISSED" : "met");
    text += '\n';
  }
  if (const auto skipped = std::ranges::count_if(all, [](const result& each) { return !each.figure; }))
    text += fmt::format(
        "{} more are skipped, for want of a device or data, or by the filter; --json names them.\n", skipped);
  return text;
}

std::string results_as_json(const std::vector<result>& all) {
  using apps::json_value;
  json_value rows = json_value::array();
  for (const result& each : all) {
    json_value row{{"what", each.aim.label},
                   {"measurement", each.aim.measurement},
                   {"against", each.aim.against},
                   {"figure", each.figure ? json_value(*each.figure) : json_value()}};
    if (each.aim.wanted != target::sense::none)
      row[each.aim.wanted == target::sense::at_least ? "at_least" : "at_most"] = each.aim.bound;
    if (std::isnan(each.figure.value_or(0))) row["failed"] = true;
    if (each.margin()) row["met"] = !each.is_missed();
    rows.push_back(row);
  }
  return apps::json_text({{"results", rows}});
}

std::string results_as_chart(const std::vector<result>& all) {
  using apps::svg::label;
  constexpr double axis = 560;
  constexpr double doubling = 110;
  constexpr double line = 15;
  std::string body = label(
      10, 20, "title", "Each figure against its target: further right is better, and a doubling is a step");
  double y = 30;
  for (const result& each : all) {
    const std::optional<double> margin = each.margin();
    if (!margin || !each.figure) continue;
    const double length = doubling * std::log2(std::clamp(*margin, 0.5, 4.0));
    y += line;
    body +=
        label(axis - doubling - 10, y, "end", each.aim.label) +
        fmt::format("<rect x='{:.1f}' y='{:.0f}' width='{:.1f}' height='11' class='{}'/>\n",
                    axis + std::min(length, 0.0), y - 10, std::abs(length),
                    each.is_missed() ? "missed" : "met") +
        label(axis + 2 * doubling + 10, y, "", with_unit(*each.figure, each.aim) + ", " + bound_of(each.aim));
  }
  for (const auto& [step, name] :
       {std::pair{-1, "half"}, {0, "the target"}, {1, "twice"}, {2, "4 times or more"}}) {
    const double x = axis + step * doubling;
    body += fmt::format("<path d='M{:.0f} 30V{:.0f}'/>\n", x, y + 6) + label(x, y + 20, "middle", name);
  }
  return apps::svg::picture(axis + 2 * doubling + 170, y + 30,
                            ".met{fill:#2b7bba}.missed{fill:#d1495b}path{stroke:#0004}", body);
}

}  // namespace yoke::bench
