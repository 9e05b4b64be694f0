// The football commands' results, for people and as JSON.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <yoke/profiler/profile.hpp>

#include "football/model/fit.hpp"
#include "football/season/simulate.hpp"

namespace yoke::apps::football {

struct projection {
  std::string season;
  std::uint64_t runs = 0;
  std::size_t played = 0;
  std::size_t remaining = 0;
  std::vector<team_outlook> teams;
  std::vector<device_usage> devices;
};

/// By attack plus defence.
[[nodiscard]] inline std::vector<std::pair<std::string, team_rating>> strongest_first(const ratings& all) {
  std::vector<std::pair<std::string, team_rating>> teams(all.teams.begin(), all.teams.end());
  std::ranges::sort(teams, {}, [](const auto& team) {
    return std::pair(-team.second.attack - team.second.defence, team.first);
  });
  return teams;
}

[[nodiscard]] std::string as_text(const fitted& found);
[[nodiscard]] std::string as_json(const fitted& found);
[[nodiscard]] std::string as_text(const projection& projected);
[[nodiscard]] std::string as_json(const projection& projected);

}  // namespace yoke::apps::football
