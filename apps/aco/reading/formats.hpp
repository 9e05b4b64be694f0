// The steps from a file's cells to its problems. Unless it says otherwise, each throws `data_error`.
#pragma once

#include <array>
#include <span>

#include "aco/reading/read.hpp"
#include "common/table.hpp"

namespace yoke::apps::aco {

/// Whether some way of writing numbers makes one of it.
[[nodiscard]] bool is_amount(std::string_view cell);

/// How one file writes them. `1,234` and `1.234` can each mean two numbers, and its other cells settle which.
class number_style {
 public:
  /// Call it for every cell before the first is read.
  void learn_from(std::string_view cell);

  /// `separator` is the file's. Throws `cell_error`, which begins with `what`, for a cell that is empty, no
  /// number, or ambiguous.
  [[nodiscard]] amount read(std::string_view what, std::string_view cell, char separator) const;

 private:
  bool has_decimal_points_ = false;
  bool has_decimal_commas_ = false;
  amount largest_whole_ = 0;
};

struct read_amount {
  amount value = 0;
  std::size_t line = 0;
};

/// A job's numbers, by the first three of these indices.
using read_job = std::array<read_amount, 3>;
constexpr std::size_t time_field = 0;
constexpr std::size_t weight_field = 1;
constexpr std::size_t due_field = 2;
constexpr std::size_t name_field = 3;
constexpr std::array<std::string_view, 3> field_names{"the time", "the weight", "the due date"};
constexpr std::array<std::string_view, 4> role_words{"time", "weight", "due", "job"};

constexpr std::size_t usual_instances = 125;  ///< In a file of OR-Library.
constexpr std::string_view too_many_jobs = "there are more than the limit of 10,000 jobs";
static_assert(most_jobs == 10'000);

/// What `--columns` names, by field; empty for the usual headers.
using chosen_headers = std::array<std::string, 4>;

/// For a `table_reader`.
[[nodiscard]] std::size_t job_header_score(const chosen_headers& chosen, const row& candidate);

[[nodiscard]] bool speaks_of_totals(const row& values);

/// A planner's table, whose first row is its header.
[[nodiscard]] problem_file read_job_table(const std::string& path, std::span<const row> rows,
                                          const chosen_headers& chosen);

/// Numbers alone, as OR-Library, Geiger or Tanaka lay them out. `order` has three fields or none, and
/// `asked_jobs` may be 0.
[[nodiscard]] problem_file read_benchmark(const std::string& path, std::span<const read_amount> numbers,
                                          std::vector<std::size_t> order, std::size_t asked_jobs);

/// Long fractions are rounded, with a note, only as far as it takes. Refuses a negative time or weight, and a
/// cost that could overflow.
[[nodiscard]] problem in_whole_units(const std::string& path, const std::vector<read_job>& jobs,
                                     std::vector<std::string>& notes);

}  // namespace yoke::apps::aco
