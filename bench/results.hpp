// What the benchmarks came to, against their targets: as a table, as JSON and as a chart.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "targets.hpp"

namespace yoke::bench {

struct result {
  target aim;
  std::optional<double> figure;  ///< Nothing if it was not measured, and NaN if that failed.

  /// Above 1 by as much as the figure is better than its bound. Nothing if either is missing.
  [[nodiscard]] std::optional<double> margin() const;
  [[nodiscard]] bool is_missed() const { return margin().value_or(1) < 1; }
};

/// `medians` has each measurement that was made, by name: NaN for one that failed.
[[nodiscard]] std::vector<result> results_of(const std::vector<target>& targets,
                                             const std::map<std::string, double>& medians);

[[nodiscard]] std::string results_as_text(const std::vector<result>& all);
[[nodiscard]] std::string results_as_json(const std::vector<result>& all);

/// An SVG picture of the margins.
[[nodiscard]] std::string results_as_chart(const std::vector<result>& all);

}  // namespace yoke::bench
