// Finding a team, or those that were probably meant.
#include <algorithm>
#include <ranges>
#include <utility>

#include "common/data_error.hpp"
#include "common/spreadsheet.hpp"
#include "common/text.hpp"
#include "football/reading/read.hpp"

namespace yoke::apps::football {
namespace {

// The share of two names' letters that they have in common and in the same order. Unlike a count of edits, it
// finds "Man United" for "Manchester United".
double likeness(std::string_view one, std::string_view other) {
  constexpr std::size_t longest = 100;
  one = one.substr(0, longest);
  other = other.substr(0, longest);
  std::vector<std::size_t> common(other.size() + 1);
  for (const char letter : one) {
    for (std::size_t at = 0, diagonal = 0; at < other.size(); ++at)
      diagonal = std::exchange(common[at + 1],
                               letter == other[at] ? diagonal + 1 : std::max(common[at], common[at + 1]));
  }
  return 2 * static_cast<double>(common.back()) / static_cast<double>(one.size() + other.size());
}

}  // namespace

bool team_names::add(const std::string& name) { return names_.try_emplace(folded(name), name).second; }

const std::string& team_names::find(std::string_view typed) const {
  const std::string wanted = folded(tidy(typed));
  for (const std::string_view key : {std::string_view(wanted), without_apostrophe(wanted)}) {
    if (const auto found = names_.find(std::string(key)); found != names_.end()) return found->second;
  }
  check_name("the team", typed);

  constexpr std::size_t most_suggestions = 3;
  std::vector<std::pair<double, std::string>> nearest;
  for (const auto& [key, name] : names_) {
    const bool is_part = key.find(wanted) != std::string::npos || wanted.find(key) != std::string::npos;
    nearest.emplace_back(-likeness(wanted, key) - (is_part ? 1 : 0), in_quotes(name));
  }
  std::ranges::sort(nearest);
  nearest.resize(std::min(nearest.size(), most_suggestions));
  throw cell_error(fmt::format("unknown team {}; the nearest names are {}", in_quotes(typed),
                               fmt::join(nearest | std::views::values, ", ")));
}

}  // namespace yoke::apps::football
