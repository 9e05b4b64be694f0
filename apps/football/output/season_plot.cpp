// A season as a grid of teams by finishing place, darker where that is likelier.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/svg.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

constexpr double grid_left = 170;
constexpr double grid_top = 102;
constexpr double cell_width = 30;
constexpr double cell_height = 20;
constexpr double narrowest_picture = 760;

constexpr std::string_view grid_style =
    ".cell{fill:#1d4f8a;stroke:white}.light{fill:white}.cut{stroke:#d9622b;stroke-width:1.5}";

double left_of(std::size_t place) { return grid_left + cell_width * static_cast<double>(place); }
double top_of(std::size_t row) { return grid_top + cell_height * static_cast<double>(row); }

std::string row_of_cells(const team_outlook& team, std::size_t row, std::uint64_t runs) {
  const double baseline = top_of(row) + 14;
  std::string drawn = svg::label(grid_left - 8, baseline, "end", svg::shortened(team.so_far.name));
  for (std::size_t place = 0; place < team.positions.size(); ++place) {
    if (team.positions[place] == 0) continue;
    const double chance = static_cast<double>(team.positions[place]) / static_cast<double>(runs);
    const double darkness = std::sqrt(chance);  // most chances are small
    drawn += fmt::format(
        "<rect x='{}' y='{}' width='{}' height='{}' class='cell' "
        "fill-opacity='{:.3f}'><title>{}</title></rect>\n",
        left_of(place), top_of(row), cell_width, cell_height, darkness,
        svg::escaped(fmt::format("{} in place {}: {}", team.so_far.name, place + 1, percentage(chance))));
    if (chance < 0.005) continue;
    const double percent = chance < 1 ? std::min(std::round(100 * chance), 99.0) : 100;
    drawn += svg::label(left_of(place) + cell_width / 2, baseline,
                        darkness > 0.62 ? "middle light" : "middle", fmt::format("{}", percent));
  }
  return drawn;
}

}  // namespace

std::string as_svg(const projection& projected) {
  const std::size_t teams = projected.teams.size();
  std::string body =
      svg::label(grid_left, 28, "title", projected.current.name) +
      svg::label(
          grid_left, 48, "",
          fmt::format("The chance of each final place, in percent, from {} runs with {} matches to play.",
                      fmt::group_digits(projected.runs), projected.current.remaining.size())) +
      svg::label((left_of(0) + left_of(teams)) / 2, grid_top - 26, "middle", "Place") +
      svg::label(grid_left - 8, grid_top - 6, "end", "Team");
  for (std::size_t i = 0; i < teams; ++i) {
    body += svg::label(left_of(i) + cell_width / 2, grid_top - 6, "middle", std::to_string(i + 1));
    body += row_of_cells(projected.teams[i], i, projected.runs);
  }
  for (const std::size_t cut : {projected.top, teams - projected.relegated}) {
    if (cut != teams)
      body += fmt::format("<path d='M{} {}V{}' class='cut'/>\n", left_of(cut), grid_top - 18, top_of(teams));
  }
  return svg::picture(std::max(left_of(teams) + 20, narrowest_picture), top_of(teams) + 20, grid_style, body);
}

}  // namespace yoke::apps::football
