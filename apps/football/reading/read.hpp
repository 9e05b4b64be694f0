// Reading results, fixtures, ratings and teams' names. docs/football.md lists what the files may look like.
#pragma once

#include <functional>
#include <map>

#include "football/model/ratings.hpp"

namespace yoke::apps::football {

enum class date_order : std::uint8_t { day_first, month_first, year_first };

struct reading_options {
  std::vector<std::string> columns;  ///< Each `role=header`, or `role=` for a column that is to be ignored.
  std::optional<date_order> order;   ///< For a file in which no date settles it.
  std::string encoding;              ///< Empty for UTF-8.
  bool with_odds = false;
  std::optional<std::string> division;  ///< Rows that name another are left out.
};

/// Names that differ only in letter case, Unicode form or padding are one team. Throws `data_error` with the
/// file, line and cause, or `std::invalid_argument` for options that make no sense.
[[nodiscard]] results read_results(const std::vector<std::string>& paths, const reading_options& options);

/// Gives `take` each row's teams as they are typed. A `cell_error` from it gets the file and the line.
void read_fixtures(const std::string& path, const reading_options& options,
                   const std::function<void(pairing)>& take);

/// From the JSON that `fit` prints. Throws `data_error`.
[[nodiscard]] ratings read_ratings(const std::string& path, const std::string& encoding);

/// From a name as it was typed to a team.
class team_names {
 public:
  /// Returns false if the name was there already, in any letter case.
  bool add(const std::string& name);

  /// Throws `cell_error` with the nearest names if there is no such team.
  [[nodiscard]] const std::string& find(std::string_view typed) const;

 private:
  std::map<std::string, std::string> names_;  // by their folded form
};

}  // namespace yoke::apps::football
