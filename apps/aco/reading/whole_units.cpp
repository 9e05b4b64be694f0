// Choosing the units, and checking the range.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"

namespace yoke::apps::aco {
namespace {

constexpr int most_decimals = 12;
constexpr int decimals_always_kept = 4;
constexpr amount largest_number = 1e18L;  // in whole units; a few of them add up within 64 bits

// More than `most_decimals` if those are too few. A spreadsheet's 0.30000000000000004 has one.
int decimals_of(amount value) {
  constexpr amount noise = 1e-15L;
  int decimals = 0;
  for (amount size = std::abs(value); decimals <= most_decimals; ++decimals, size *= 10) {
    if (std::abs(size - std::round(size)) <= noise * size) break;
  }
  return decimals;
}

// Decimals of time and of weight.
struct units {
  int time = 0;
  int weight = 0;

  [[nodiscard]] amount whole(const read_job& each, std::size_t field) const {
    return std::round(each.at(field).value * std::pow(10.0L, field == weight_field ? weight : time));
  }
};

// The line of the number with which the search's arithmetic could first overflow. No move changes a job's
// cost by more than its weight for the whole time.
std::optional<std::size_t> line_of_overflow(const std::vector<read_job>& jobs, units own) {
  amount total_time = 0;
  for (const read_job& each : jobs) {
    total_time += own.whole(each, time_field);
    if (total_time > largest_number) return each[time_field].line;
    for (const std::size_t field : {weight_field, due_field}) {
      if (std::abs(own.whole(each, field)) > largest_number) return each.at(field).line;
    }
  }
  amount worst = 0;
  for (const read_job& each : jobs) {
    const amount due = own.whole(each, due_field);
    if (due < total_time) worst += own.whole(each, weight_field) * (total_time - std::min(due, 0.0L));
    if (worst > std::numeric_limits<std::int64_t>::max()) return each[weight_field].line;
  }
  return std::nullopt;
}

}  // namespace

problem in_whole_units(const std::string& path, const std::vector<read_job>& jobs,
                       std::vector<std::string>& notes) {
  units exact;
  for (const read_job& each : jobs) {
    for (const std::size_t field : {time_field, weight_field}) {
      const auto& [value, line] = each.at(field);
      if (value < 0)
        throw data_error(
            path, line, fmt::format("{} is negative: {}", field_names.at(field), static_cast<double>(value)));
    }
    exact = {std::max({exact.time, decimals_of(each[time_field].value), decimals_of(each[due_field].value)}),
             std::max(exact.weight, decimals_of(each[weight_field].value))};
  }

  units own{std::min(exact.time, most_decimals), std::min(exact.weight, most_decimals)};
  while (const std::optional<std::size_t> line = line_of_overflow(jobs, own)) {
    int& finer = own.time > own.weight ? own.time : own.weight;
    if (finer <= decimals_always_kept)
      throw data_error(path, *line, "a cost could overflow 64 bits; give times or weights in larger units");
    --finer;
  }
  if (own.time != exact.time)
    notes.push_back(fmt::format("{}: times are rounded to {} decimals", path, own.time));
  if (own.weight != exact.weight)
    notes.push_back(fmt::format("{}: weights are rounded to {} decimals", path, own.weight));

  problem made{.name = path, .time_decimals = own.time, .weight_decimals = own.weight};
  for (const read_job& each : jobs) {
    const auto whole = [&](std::size_t field) { return static_cast<std::int64_t>(own.whole(each, field)); };
    made.jobs.push_back({whole(time_field), whole(weight_field), whole(due_field)});
  }
  return made;
}

}  // namespace yoke::apps::aco
