// The three layouts of the research benchmarks.
#include <algorithm>
#include <cmath>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

constexpr std::size_t fields = 3;

struct line_of_numbers {
  std::size_t number = 0;
  std::size_t count = 0;
};

struct benchmark_layout {
  std::size_t jobs = 0;
  bool is_by_row = false;
};

benchmark_layout layout_after_count(const std::string& path, read_amount first,
                                    std::span<const line_of_numbers> rest, bool has_order) {
  const auto [count, first_line] = first;
  if (count > most_jobs) throw data_error(path, first_line, too_many_jobs);
  if (count < 1 || count != std::floor(count))
    throw data_error(path, first_line, "the number of jobs must be whole, and 1 or more");
  const auto jobs = static_cast<std::size_t>(count);
  if (jobs == fields && rest.size() == fields && !has_order) {
    throw data_error(path,
                     "three lines of three may be three jobs, or their times, weights and due dates; give "
                     "a job a line, and the order with --columns, such as p,d,w");
  }

  constexpr auto length_of = &line_of_numbers::count;
  const bool is_by_row =
      std::ranges::count(rest, fields, length_of) >= std::ranges::count(rest, jobs, length_of);
  const std::size_t length = is_by_row ? fields : jobs;
  const auto odd = std::ranges::find_if(rest, [&](const auto& each) { return each.count != length; });
  if (odd != rest.end()) {
    throw data_error(path, odd->number,
                     fmt::format("it should hold {}, and holds {}{}", counted(length, "number"), odd->count,
                                 odd->count < length ? ", so one is missing" : ""));
  }
  if (rest.size() * length != fields * jobs) {
    throw data_error(path, rest.empty() ? first_line : rest.back().number,
                     fmt::format("line {} says {}, which take {} numbers, and the file has {}", first_line,
                                 counted(jobs, "job"), fields * jobs, rest.size() * length));
  }
  return {jobs, is_by_row};
}

benchmark_layout layout_with_no_count(const std::string& path, std::size_t numbers,
                                      std::span<const line_of_numbers> lines, bool has_order,
                                      std::size_t jobs) {
  const bool is_like_a_table =
      std::ranges::all_of(lines, [](const auto& each) { return each.count == fields; });
  if (is_like_a_table && jobs != fields && jobs != 1) {
    if (!has_order)
      throw data_error(path, "a table of three columns needs a header, or --columns such as p,w,d");
    if (lines.size() > most_jobs) throw data_error(path, lines[most_jobs].number, too_many_jobs);
    return {lines.size(), true};
  }
  if (numbers % (fields * (jobs != 0 ? jobs : usual_instances)) == 0)
    return {jobs != 0 ? jobs : numbers / (fields * usual_instances)};
  const std::string cause =
      jobs != 0
          ? fmt::format("whole instances of {}; one is missing, or --jobs is wrong", counted(jobs, "job"))
          : "125 instances; one is missing, or --jobs must give an instance's size";
  throw data_error(path, lines.back().number,
                   fmt::format("the file ends after {} numbers, which are not {}", numbers, cause));
}

}  // namespace

problem_file read_benchmark(const std::string& path, std::span<const read_amount> numbers,
                            std::vector<std::size_t> order, std::size_t asked_jobs) {
  std::vector<line_of_numbers> lines;
  for (const read_amount& each : numbers) {
    if (lines.empty() || lines.back().number != each.line) lines.push_back({each.line});
    ++lines.back().count;
  }
  const bool has_count =
      lines.front().count == 1 && (asked_jobs == 0 || numbers.size() % (fields * asked_jobs) != 0 ||
                                   (numbers.front().value == asked_jobs && lines.back().count > 1));
  const auto [jobs, is_by_row] =
      has_count ? layout_after_count(path, numbers.front(), std::span(lines).subspan(1), !order.empty())
                : layout_with_no_count(path, numbers.size(), lines, !order.empty(), asked_jobs);
  if (has_count) numbers = numbers.subspan(1);

  problem_file read;
  const std::size_t usual_jobs = numbers.size() / (fields * usual_instances);
  if (!has_count && !is_by_row && jobs != usual_jobs && numbers.size() % (fields * usual_instances) == 0)
    read.notes.push_back(
        fmt::format("{}: without --jobs, it would be 125 instances of {}", path, counted(usual_jobs, "job")));
  if (order.empty() && is_by_row) {
    read.notes.push_back(
        path + ": each row is read as p,d,w (time, due date, weight); --columns gives another order");
    order = {time_field, due_field, weight_field};
  }
  if (order.empty()) order = {time_field, weight_field, due_field};

  for (; !numbers.empty(); numbers = numbers.subspan(fields * jobs)) {
    std::vector<read_job> all(jobs);
    for (std::size_t at = 0; at < fields * jobs; ++at)
      all[is_by_row ? at / fields : at % jobs].at(order[is_by_row ? at % fields : at / jobs]) = numbers[at];
    read.instances.push_back(in_whole_units(path, all, read.notes));
  }
  return read;
}

}  // namespace yoke::apps::aco
