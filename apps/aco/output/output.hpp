// The forms in which solved instances are shown.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <yoke/profiler/profile.hpp>

#include "aco/colony/colony.hpp"

namespace yoke::apps::aco {

struct instance {
  problem task;
  std::size_t number = 1;  ///< In its file, from 1.
  bool is_one_of_many = false;
  std::optional<std::int64_t> best_known;
  solution found;

  [[nodiscard]] std::string title() const;

  /// How far the cost is above the best known, as a share of that. Nothing if it is unknown, or is 0 and
  /// missed.
  [[nodiscard]] std::optional<double> gap() const;
};

/// A number of whole units, exactly, in the file's own.
[[nodiscard]] std::string as_decimal(std::int64_t units, int decimals);

/// A job's time, weight, due date, start, end, tardiness and cost.
[[nodiscard]] std::vector<std::string> figures_of(const problem& task, const scheduled_job& placed);

/// One instance's schedule, or a line for each of many.
[[nodiscard]] std::string as_text(const std::vector<instance>& solved,
                                  const std::vector<device_usage>& devices);

[[nodiscard]] std::string as_json(const std::vector<instance>& solved,
                                  const std::vector<device_usage>& devices);
[[nodiscard]] std::string as_csv(const std::vector<instance>& solved);
[[nodiscard]] std::string as_svg(const std::vector<instance>& solved);

}  // namespace yoke::apps::aco
