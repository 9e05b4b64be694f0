// Reading the costs, and finding a file's among them.
#include "aco/reading/known_costs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <ranges>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"
#include "common/headers.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> cost_headers() {
  return {"Optimum", "Optimal", "Opt", "Best Known", "Best Cost", "Best", "Cost", "Value", "Objective"};
}

// A header, or else a row of two cells or more, shows the separator.
std::size_t header_score(const row& candidate) {
  if (has_column_named(cost_headers(), candidate)) return 2;
  if (candidate[0].find_first_of(";|") != std::string_view::npos) return 0;  // it is cut wrongly
  return candidate.cells.size() > 1 && std::ranges::any_of(candidate.cells, is_amount) ? 1 : 0;
}

struct cost_columns {
  std::size_t width = 0;
  std::size_t cost = 0;
  std::optional<std::size_t> file;  // or an instance's number
};

cost_columns columns_of(const row& first) {
  const std::size_t width = first.width();
  if (const std::optional<std::size_t> cost = column_named(cost_headers(), first)) {
    const auto named =
        column_named(std::array<std::string, 4>{"File", "File Name", "Name", "Instance"}, first);
    return {width, *cost, named || width == 1 ? named : std::optional<std::size_t>(*cost == 0 ? 1 : 0)};
  }
  if (width == 1) return {width, 0};
  if (width > 2 || is_amount(first[0]) == is_amount(first[1]))
    throw cell_error(
        "it is not clear which number is the cost; use a decimal point, or a header such as file,optimum");
  return is_amount(first[1]) ? cost_columns{width, 1, 0} : cost_columns{width, 0, 1};
}

// How many parts of two paths are the same, from the file's name up.
std::ptrdiff_t likeness(std::string listed, const std::string& file) {
  std::ranges::replace(listed, '\\', '/');
  const fs::path one = folded(listed);
  const fs::path other = folded(fs::absolute(file).lexically_normal().string());
  const auto upwards = one | std::views::reverse;
  return std::distance(upwards.begin(), std::ranges::mismatch(upwards, other | std::views::reverse).in1);
}

}  // namespace

known_costs::known_costs(std::string path, const std::string& encoding) : path_(std::move(path)) {
  std::vector<row> rows;
  number_style style;
  const auto gather = [&](const row& values) {
    if (!rows.empty() || header_score(values) != 0 || is_amount(values[0]))
      rows.push_back(values);  // no title
    for (const std::string& cell : values.cells) style.learn_from(cell);
  };
  read_table(path_, encoding, {header_score, gather});

  cost_columns columns;
  const auto take = [&](const row& values) {
    if (columns.width == 0) columns = columns_of(values);
    if (has_column_named(cost_headers(), values)) return;
    if (values.width() > columns.width || values[columns.cost].find(' ') != std::string_view::npos)
      throw cell_error(
          "there are too many numbers; write a cost with a decimal point, and no thousands separator");
    entry own{std::string(columns.file ? values[*columns.file] : ""),
              style.read("the cost", values[columns.cost], values.separator)};
    if (own.cost < 0) throw cell_error("the cost is negative");
    if (own.file == std::to_string(entries_.size() + 1)) own.file.clear();  // a numbered list
    entries_.push_back(std::move(own));
  };
  for (const row& values : rows) at_line(path_, values.line, [&] { take(values); });
  if (entries_.empty())
    throw data_error(path_, "the file holds no cost; give one a line, or rows of file,optimum");
}

bool known_costs::names_files() const {
  return !std::ranges::all_of(entries_, &std::string::empty, &entry::file);
}

std::vector<amount> known_costs::of(const std::string& file, std::size_t instances) const {
  std::vector<amount> costs;
  std::ptrdiff_t closest = 1;
  for (const entry& each : entries_) {
    const std::ptrdiff_t own = names_files() ? likeness(each.file, file) : closest;
    if (own > closest) costs.clear();
    if (own >= closest) costs.push_back(each.cost);
    closest = std::max(closest, own);
  }
  if (costs.size() == instances) return costs;
  throw data_error(path_, fmt::format("it has {} for {}, which holds {}", counted(costs.size(), "cost"), file,
                                      counted(instances, "instance")));
}

std::int64_t in_units_of(const problem& task, amount cost) {
  return std::llround(std::min<amount>(cost * std::pow(10.0L, task.cost_decimals()),
                                       std::numeric_limits<std::int64_t>::max()));
}

}  // namespace yoke::apps::aco
