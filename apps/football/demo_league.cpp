// The made-up league's teams, fixtures and results.
#include <algorithm>
#include <array>
#include <utility>

#include <yoke/core/rng.hpp>

#include "football/results.hpp"

namespace yoke::apps::football {
namespace {

// Strongest first.
constexpr std::array demo_names{"Amberford",     "Brackenmoor", "Cinderholt", "Dunmarrow",   "Eldergate Town",
                                "Fennwick City", "Gullhaven",   "Harrowmere", "Ivorydale",   "Juniper Vale",
                                "Kestrel Point", "Larkspur",    "Mossbridge", "Nettlecombe", "Otterby United",
                                "Pennyweir",     "Quillstone",  "Rookhollow", "Saltmarch",   "Thistlewick"};
constexpr int demo_teams = demo_names.size();
constexpr int rounds_a_half = demo_teams - 1;

// In each minute a side scores with a chance in 10,000 that falls with its rank and rises with its
// opponent's.
int goals(rng& luck, int rank, int opponent, bool at_home) {
  const int chance = (at_home ? 175 : 130) + 5 * (opponent - rank);
  int scored = 0;
  for (int minute = 0; minute < 90; ++minute)
    scored += std::cmp_less(rng_below(&luck, 10'000), chance) ? 1 : 0;
  return scored;
}

}  // namespace

results demo_league() {
  using namespace std::chrono_literals;
  results league{.seasons = {"a made-up league"}};
  rng luck = rng_start(1, 0);
  for (int round = 0; round < 2 * rounds_a_half; ++round) {
    for (int pair = 0; pair < demo_teams / 2; ++pair) {
      // The circle method: the last team stays where it is, and the others move round it.
      int home = (round + pair) % rounds_a_half;
      int away = pair == 0 ? demo_teams - 1 : (round + rounds_a_half - pair) % rounds_a_half;
      if ((round % rounds_a_half + pair) % 2 != round / rounds_a_half) std::swap(home, away);

      const auto name = [](int team) { return demo_names.at(static_cast<std::size_t>(team)); };
      const day date = day(2025y / 8 / 16) + std::chrono::weeks(round);
      match& added = league.matches.emplace_back(match{date, name(home), name(away)});
      if (round < rounds_a_half)
        added.result = score{goals(luck, home, away, true), goals(luck, away, home, false)};
    }
  }
  std::ranges::sort(league.matches);
  return league;
}

}  // namespace yoke::apps::football
