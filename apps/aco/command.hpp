// `yoke aco`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "aco/colony/colony.hpp"
#include "aco/reading/read.hpp"
#include "common/output_file.hpp"

namespace yoke::apps::aco {

constexpr output_kind schedule_table{"a schedule",
                                     "(file,instance,)?position,job,time,weight,due,start,end,"};
constexpr output_kind schedule_plot{"a plot", R"(<svg [^]*\.on-time\{fill:)"};

struct request {
  std::vector<std::string> files;  ///< None for the made-up problem.
  reading_options reading;
  std::size_t instance = 0;  ///< From 1; 0 for all.
  std::optional<std::string> best;
  search_options search;
  std::optional<std::uint64_t> iterations;
  std::optional<double> seconds;
  std::optional<std::string> out;
  std::optional<std::string> plot;
};

/// Returns what goes to standard output. After Ctrl-C, that is the best so far.
[[nodiscard]] std::string command(const request& asked, bool json);

}  // namespace yoke::apps::aco
