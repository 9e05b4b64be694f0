// What is worth a warning, and its words.
#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include "common/headers.hpp"
#include "common/remark.hpp"
#include "common/text.hpp"
#include "football/commands.hpp"

namespace yoke::apps::football {
namespace {

// Its letters A to Z and its digits, which survive a wrong encoding.
std::string outline_of(std::string name) {
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return folded(name);
}

std::vector<std::string> words_of(std::string name) {
  std::ranges::replace(name, '-', ' ');
  std::istringstream text(name);
  std::vector<std::string> words;
  for (std::string word; text >> word;) {
    if (!is_one_of(key_of(word), {"", "fc", "afc", "cf", "sc"})) words.push_back(key_of(word));
  }
  return words;
}

// As `utd` is for `united`: the first letter, and some of the others in order.
bool is_short_for(const std::string& part, const std::string& whole) {
  std::size_t matched = 0;
  for (const char letter : whole) matched += matched < part.size() && letter == part[matched] ? 1U : 0U;
  return matched == part.size() && part[0] == whole[0] &&
         part.find_first_of("0123456789") == std::string::npos;
}

// Whether each word of `few` is in `many`. A name of one word is not taken for a short form of another.
bool is_within(const std::vector<std::string>& few, const std::vector<std::string>& many) {
  return !few.empty() && std::ranges::all_of(few, [&](const std::string& one) {
    return std::ranges::any_of(many, [&](const std::string& other) {
      return one == other || (few.size() > 1 && (is_short_for(one, other) || is_short_for(other, one)));
    });
  });
}

// A name is doubted if it is another's but for punctuation and accents, or begins after a like one has ended.
void remark_on_names(const results& history) {
  std::map<std::string_view, std::optional<day>> last_days;
  for (const match& each : history.matches) last_days[each.home] = last_days[each.away] = each.date;
  std::map<std::string, std::string_view> by_outline;
  std::map<std::string_view, std::pair<std::optional<day>, std::vector<std::string>>> begun;
  const auto meet = [&](const std::string& name, std::optional<day> date) {
    if (begun.contains(name)) return;
    const std::vector<std::string> words = words_of(name);
    std::set<std::string_view> respelt;
    for (const std::string& outline : {outline_of(name), outline_of(folded(name, accents::dropped))}) {
      if (2 * outline.size() >= name.size())
        respelt.insert(by_outline.try_emplace(outline, name).first->second);
    }
    for (const auto& [other, known] : begun) {
      const auto& [last_day, its_words] = known;
      const bool is_like = last_day < date && (is_within(its_words, words) || is_within(words, its_words));
      if (is_like || respelt.contains(other))
        remark("{} and {} count as two teams; if they are one, spell them alike", in_quotes(other),
               in_quotes(name));
    }
    begun[name] = {last_days[name], words};
  };
  for (const match& each : history.matches) {
    meet(each.home, each.date);
    meet(each.away, each.date);
  }
}

}  // namespace

void remark_on(const results& history) {
  remark_on_names(history);
  std::vector<const match*> repeats;
  for (std::size_t i = 1; i < history.matches.size(); ++i) {
    const match& before = history.matches[i - 1];
    const match& own = history.matches[i];
    if (own.date && own.date == before.date && own.home == before.home && own.away == before.away)
      repeats.push_back(&own);
  }
  if (repeats.empty()) return;
  const match& first = *repeats.front();
  remark("{} against {} on {} is there more than once{}, and every row counts", first.home, first.away,
         iso_date(first.date.value_or(day())),
         repeats.size() > 1 ? fmt::format(" (one of {} repeats)", repeats.size()) : "");
}

void remark_on(const fitted& found) {
  const auto teams = static_cast<double>(found.teams.size());
  if (found.weight < teams / 2 && found.weight < static_cast<double>(found.matches) / 10) {
    remark("as of {}, the {} matches together weigh only {:.2g}; check the dates, --as-of and --decay",
           iso_date(found.as_of), found.matches, found.weight);
  }
  if (found.groups == 1) return;
  std::vector<std::vector<std::string>> groups(found.groups);
  for (const auto& [name, rating] : found.teams) groups[rating.group - 1].push_back(name);
  std::vector<std::string> smallest = std::ranges::min(groups, {}, std::ranges::size);
  constexpr std::size_t most_named = 4;
  if (smallest.size() > most_named) {
    smallest[most_named - 1] = fmt::format("and {} more", smallest.size() + 1 - most_named);
    smallest.resize(most_named);
  }
  remark("the teams fall into {} groups that never meet, whose ratings do not compare; the smallest is {}",
         found.groups, fmt::join(smallest, ", "));
}

void remark_on(const season& current, const ratings& strengths) {
  for (const std::string& doubt : current.doubts) remark("{}", doubt);
  if (current.inferred != 0) {
    remark("{}: playing {} more match{}, which the pairs lack; --rounds N sets how often each meets",
           current.name, current.inferred, current.inferred == 1 ? "" : "es");
  }
  if (current.remaining.empty())
    remark("{}: no match is left to play; --as-of goes back in time, and --rounds N adds meetings",
           current.name);
  for (const team_record& team : current.teams) {
    if (!strengths.teams.contains(team.name)) remark_on_newcomer(team.name);
  }
}

void remark_on_newcomer(const std::string& team) {
  remark("{} has no result yet, and counts as an average team", team);
}

}  // namespace yoke::apps::football
