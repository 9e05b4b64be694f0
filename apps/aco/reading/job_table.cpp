// The headers that planners use, and the rows beneath them.
#include <algorithm>
#include <cmath>
#include <regex>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"
#include "common/headers.hpp"
#include "common/spreadsheet.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

using job_columns = std::array<std::optional<std::size_t>, 4>;

// The likeliest first.
std::vector<std::string> names_of(std::size_t field, const chosen_headers& chosen) {
  static const std::array<std::vector<std::string>, 4> usual{
      {{"Processing Time", "Processing Times", "Process Time", "Proc Time", "Processing", "Duration",
        "Run Time", "Time Needed", "Time", "Hours", "PT", "p", "pj", "pi"},
       {"Weight", "Weights", "Job Weight", "Tardiness Weight", "Penalty", "Tardiness Penalty", "Late Penalty",
        "Importance", "Priority", "Wt", "w", "wj", "wi"},
       {"Due Date", "Due Dates", "Due Time", "Due By", "Due In", "Due", "Deadline", "DD", "d", "dj", "di"},
       {"Job Name", "Task Name", "Name", "Job", "Jobs", "Task", "Job ID", "Job Number", "Job No", "Order",
        "ID", "j"}}};
  return chosen.at(field).empty() ? usual.at(field) : std::vector{chosen.at(field)};
}

std::string_view unit_called(std::string_view word) {
  if (is_one_of(word, {"ms", "msec", "milliseconds"})) return "milliseconds";
  if (is_one_of(word, {"s", "sec", "secs", "second", "seconds"})) return "seconds";
  if (is_one_of(word, {"m", "min", "mins", "minute", "minutes"})) return "minutes";
  if (is_one_of(word, {"h", "hr", "hrs", "hour", "hours"})) return "hours";
  if (is_one_of(word, {"d", "day", "days"})) return "days";
  if (is_one_of(word, {"wk", "wks", "week", "weeks"})) return "weeks";
  return is_one_of(word, {"month", "months"}) ? "months" : "";
}

// A header such as "Due date (hours)" or "duration_min", in its parts.
struct titled_column {
  std::string title;
  std::string_view unit;  // of time
  std::string bracketed;
};

titled_column split_header(std::string_view header) {
  const std::size_t bracket = std::min(header.find_first_of("([", 1), header.size());
  std::size_t title_end = bracket;
  std::string_view unit;
  for (std::size_t at = 0, end = 0; at < header.size() && unit.empty(); at = end + 1) {
    end = std::min(header.find_first_of(" _/,.()[]", at), header.size());
    if (end > 1) unit = unit_called(header.substr(at, end - at));  // a first "d" is the due date
    if (!unit.empty() && at != 0) title_end = std::min(title_end, at - 1);
  }
  std::string title = tidy(header.substr(0, title_end));
  if (!unit.empty() && folded(title).ends_with(" in")) title.resize(title.size() - 3);
  return {title, unit, key_of(header.substr(bracket))};
}

// What a job weighs on the scales is not what its lateness costs.
bool is_a_mass(const std::string& header) {
  static const std::regex mass(
      R"(^(job.?)?(weights?|wt|w)[ .]*[([]((?!per|/).)*\b)"
      R"((\d*[km]?gs?|kilos?|(kilo|milli)?gram(me)?s?|m?t|ton(ne)?s?|lb[sm]?|pounds?|oz|ounces?|stones?)\b)");
  return std::regex_search(folded(header.substr(0, 100)), mass);
}

row titles_of(row header) {
  for (std::string& cell : header.cells) cell = split_header(cell).title;
  return header;
}

job_columns columns_in(const row& header, const chosen_headers& chosen) {
  row titles = titles_of(header);
  std::string mass;
  for (std::size_t column = 0; column < header.cells.size() && chosen[weight_field].empty(); ++column) {
    if (!is_a_mass(header.cells[column])) continue;
    mass = in_quotes(header[column]);
    titles.cells[column].clear();
  }
  job_columns columns;
  for (std::size_t field = 0; field < columns.size(); ++field) {
    const std::vector<std::string> names = names_of(field, chosen);
    const bool is_chosen = !chosen.at(field).empty();
    columns.at(field) = column_named(names, is_chosen && has_column_named(names, header) ? header : titles);
    if (!columns.at(field) && (is_chosen || field == time_field || field == due_field))
      throw cell_error(fmt::format("no column is called {}{}; name the right one with --columns {}=NAME",
                                   names.front(), is_chosen ? "" : " or the like", role_words.at(field)));
  }
  if (!columns[weight_field] && !mass.empty())
    throw cell_error(
        fmt::format("{0} is a mass; rename it, or if lateness costs by it give --columns weight={0}", mass));
  return columns;
}

// Throws `cell_error` for times and due dates in two units.
std::vector<std::string> notes_on(const row& header, const job_columns& columns) {
  std::vector<std::string> notes;
  const std::string_view times = header[columns[time_field].value_or(0)];
  const std::string_view dues = header[columns[due_field].value_or(0)];
  const titled_column time = split_header(times);
  const titled_column due = split_header(dues);
  const bool have_units = !time.unit.empty() && !due.unit.empty();
  if (have_units && time.unit != due.unit)
    throw cell_error(fmt::format("the times are in {} and the due dates in {}; give both in one unit",
                                 time.unit, due.unit));
  if (!have_units && !time.bracketed.empty() && !due.bracketed.empty() && time.bracketed != due.bracketed)
    notes.push_back(fmt::format("{} and {} are taken to be in one unit", in_quotes(times), in_quotes(dues)));

  const std::optional<std::size_t> weights = columns[weight_field];
  if (weights && key_of(split_header(header[*weights]).title) == "priority")
    notes.emplace_back("the priority is the weight, so a larger number matters more");
  if (!weights) notes.emplace_back("there is no column of weights, so each is 1");
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (std::ranges::count(columns, column) == 0 && !header[column].empty())
      unused.push_back(in_quotes(header[column]));
  }
  if (!unused.empty())
    notes.push_back(fmt::format("these columns are not used: {}", fmt::join(unused, ", ")));
  return notes;
}

// The jobs so far, which tell a row of totals from another job.
struct job_list {
  std::vector<read_job> jobs;
  std::vector<std::string> names;
  amount total_time = 0;
  amount time_since_totals = 0;

  [[nodiscard]] bool adds_up_to(amount time) const {
    const auto is_near = [&](amount sum) { return sum > 0 && std::abs(time - sum) <= 1e-9L * sum; };
    return is_near(total_time) || is_near(time_since_totals);
  }

  void add(std::string_view name, const read_job& numbers) {
    if (jobs.size() == most_jobs) throw cell_error(std::string(too_many_jobs));
    jobs.push_back(numbers);
    names.push_back(name.empty() ? std::to_string(jobs.size()) : std::string(name));
    total_time += numbers[time_field].value;
    time_since_totals += numbers[time_field].value;
  }
};

}  // namespace

std::size_t job_header_score(const chosen_headers& chosen, const row& candidate) {
  const row titles = titles_of(candidate);
  const auto is_there = [&](std::size_t field) {
    return has_column_named(names_of(field, chosen), candidate) ||
           has_column_named(names_of(field, chosen), titles);
  };
  if (is_there(time_field) && is_there(due_field)) return chosen.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(std::array{time_field, weight_field, due_field, name_field}, is_there));
}

bool speaks_of_totals(const row& values) {
  return std::ranges::any_of(values.cells, [](const std::string& cell) {
    const std::string key = key_of(cell);
    return key.find("total") != std::string::npos ||
           is_one_of(key, {"sum", "summe", "gesamt", "average", "mean"});
  });
}

problem_file read_job_table(const std::string& path, std::span<const row> rows,
                            const chosen_headers& chosen) {
  const row& header = rows.front();
  const job_columns columns = at_line(path, header.line, [&] { return columns_in(header, chosen); });
  std::vector<std::string> notes = at_line(path, header.line, [&] { return notes_on(header, columns); });
  const auto cell = [&](const row& values, std::size_t field) {
    return values[columns.at(field).value_or(SIZE_MAX)];
  };
  number_style style;
  for (const row& values : rows) {
    for (const std::size_t field : {time_field, weight_field, due_field})
      style.learn_from(cell(values, field));
  }

  job_list list;
  const auto take = [&](const row& values) {
    if (values.width() > header.width())
      throw cell_error(
          "the row has more cells than the header; name every column, and put a cell that holds the "
          "separator in quotes");
    check_name("the job", cell(values, name_field));
    const auto number = [&](std::size_t field) -> read_amount {
      if (!columns.at(field)) return {1, values.line};
      return {style.read(field_names.at(field), cell(values, field), values.separator), values.line};
    };
    const std::string_view name = without_apostrophe(cell(values, name_field));
    const bool says_so = speaks_of_totals(values);
    const bool is_bare = cell(values, time_field).empty() || cell(values, due_field).empty();
    const bool lacks_its_name = name.empty() && list.jobs.size() > 1 && !cell(rows[1], name_field).empty();
    if ((says_so && is_bare) || ((says_so || lacks_its_name) && list.adds_up_to(number(time_field).value))) {
      notes.push_back(fmt::format("line {} is left out, as a row of totals", values.line));
      list.time_since_totals = 0;
      return;
    }
    if (says_so)
      notes.push_back(fmt::format("line {} counts as a job; delete it if it sums up others", values.line));
    list.add(name, {number(time_field), number(weight_field), number(due_field)});
  };
  for (const row& values : rows.subspan(1)) at_line(path, values.line, [&] { take(values); });
  if (list.jobs.empty()) throw data_error(path, "the file holds no job");
  if (std::ranges::all_of(list.jobs,
                          [&](const read_job& each) { return each[due_field].value > list.total_time; }))
    notes.emplace_back("no job can be late; a due date is counted from the start, in the unit of the times");

  problem_file read;
  for (const std::string& note : notes) read.notes.push_back(fmt::format("{}: {}", path, note));
  read.instances.push_back(in_whole_units(path, list.jobs, read.notes));
  read.instances.front().job_names = std::move(list.names);
  return read;
}

}  // namespace yoke::apps::aco
