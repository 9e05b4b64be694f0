// Which teams are linked by matches, directly or through others.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace yoke::apps::football {

/// Each team's group, numbered from 1 in the order of the groups' first teams. A match has `home` and `away`.
template <class Matches>
[[nodiscard]] std::vector<std::size_t> groups_of(std::size_t teams, const Matches& matches) {
  std::vector<std::size_t> earlier(teams);  // a team of the same group; its first team has itself
  std::iota(earlier.begin(), earlier.end(), std::size_t{0});
  const auto first_of = [&](std::size_t team) {
    while (earlier[team] != team) team = earlier[team] = earlier[earlier[team]];
    return team;
  };
  for (const auto& each : matches) {
    const auto [first, second] = std::minmax({first_of(each.home), first_of(each.away)});
    earlier[second] = first;
  }
  std::vector<std::size_t> groups(teams);
  std::size_t count = 0;
  for (std::size_t team = 0; team < teams; ++team)
    groups[team] = earlier[team] == team ? ++count : groups[earlier[team]];
  return groups;
}

}  // namespace yoke::apps::football
