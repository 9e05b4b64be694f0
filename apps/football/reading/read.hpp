// Reading files of results. docs/football.md lists what they may look like.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "football/reading/dates.hpp"
#include "football/results.hpp"

namespace yoke::apps::football {

struct reading_options {
  std::vector<std::string> columns;  ///< Each `role=header`.
  std::optional<date_order> order;   ///< For a file in which no date settles it.
  std::string encoding;              ///< Empty for UTF-8.
};

/// Names that differ only in letter case or padding are one team. Throws `data_error` with the file, line and
/// cause, or `std::invalid_argument` for options that make no sense.
[[nodiscard]] results read_results(const std::vector<std::string>& paths, const reading_options& options);

}  // namespace yoke::apps::football
