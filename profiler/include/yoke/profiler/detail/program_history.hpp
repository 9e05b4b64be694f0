// What a program's earlier runs did under `auto`, by which it starts a GPU at once or not at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <yoke/profiler/detail/job_costs.hpp>

namespace yoke::detail {

/// Work is in the seconds that it takes the cores alone.
struct program_history {
  double last_work = 0;
  double work_before = 0;   ///< Of the run before the last; the same as the last if there was none.
  double speed_up = 0;      ///< Of the work that had a GPU at hand; 0 if there has been none.
  unsigned runs_since = 0;  ///< That was measured.
};

/// Runs are alike if they have the same command line, and their first job has the same code and about the
/// same size.
[[nodiscard]] std::string key_of_this_run(std::string_view first_job, double size);

[[nodiscard]] std::optional<program_history> read_program_history(const std::string& key);
void write_program_history(const std::string& key, const program_history& history);
void clear_program_histories();

}  // namespace yoke::detail
