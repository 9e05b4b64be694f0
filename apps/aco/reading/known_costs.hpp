// The best costs that are known for some instances.
#pragma once

#include <string>
#include <vector>

#include "aco/problem.hpp"

namespace yoke::apps::aco {

class known_costs {
 public:
  /// From one number a line, or from rows of a file's name and a number. Throws `data_error`.
  known_costs(std::string path, const std::string& encoding);

  /// One for each of that file's instances. Throws `data_error` if there are more or fewer.
  [[nodiscard]] std::vector<amount> of(const std::string& file, std::size_t instances) const;

  [[nodiscard]] bool names_files() const;

 private:
  struct entry {
    std::string file;
    amount cost = 0;
  };

  std::string path_;
  std::vector<entry> entries_;
};

/// To the nearest of the problem's units.
[[nodiscard]] std::int64_t in_units_of(const problem& task, amount cost);

}  // namespace yoke::apps::aco
