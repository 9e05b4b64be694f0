// Choosing a fixture's scores, and building their alias table in integers.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "football/season/plan.hpp"

namespace yoke::apps::football {
namespace {

static_assert(most_modelled_goals <= goal_mask);

constexpr double uncovered_probability = 1e-6;
constexpr std::size_t most_columns = std::size_t{1} << 24;
constexpr std::uint64_t all_words = std::uint64_t{1} << 32;

std::uint64_t outcome_code(score result) {
  const int points = points_for(result.home, result.away);
  return static_cast<std::uint64_t>(result.home | result.away << goal_bits | points << 2 * goal_bits);
}

// How many words draw each score. They add up to all, the likeliest taking what rounding leaves.
std::vector<std::uint64_t> words_for(std::span<const likely_score> scores, std::size_t columns) {
  double covered = 0;
  for (const likely_score& each : scores) covered += each.probability;
  std::vector<std::uint64_t> words(columns);
  for (std::size_t i = 1; i < scores.size(); ++i)
    words[i] = static_cast<std::uint64_t>(std::ceil(scores[i].probability / covered * all_words - 0.5));
  words[0] = all_words - std::reduce(words.begin(), words.end());
  return words;
}

std::vector<likely_score> likeliest_of(std::vector<likely_score> scores) {
  std::ranges::sort(scores, std::greater());
  double uncovered = 1;
  const auto is_enough = [&](const likely_score& next) {
    return std::exchange(uncovered, uncovered - next.probability) < uncovered_probability;
  };
  return {scores.begin(), std::ranges::find_if(scores, is_enough)};
}

void fill_alias_table(std::span<const likely_score> scores, std::span<std::uint64_t> columns) {
  const std::uint64_t height = all_words / columns.size();
  std::vector<std::uint64_t> words = words_for(scores, columns.size());
  const auto code_of = [&](std::size_t i) { return outcome_code(scores[i < scores.size() ? i : 0].result); };
  const auto write = [&](std::size_t own, std::uint64_t own_words, std::size_t alias) {
    columns[own] = (own * height + own_words) | code_of(own) << 32 | code_of(alias) << 48;
  };

  std::vector<std::size_t> short_ones;
  std::vector<std::size_t> tall_ones;
  for (std::size_t i = 0; i < columns.size(); ++i) (words[i] < height ? short_ones : tall_ones).push_back(i);
  while (!short_ones.empty()) {
    const std::size_t own = short_ones.back();
    const std::size_t donor = tall_ones.back();
    short_ones.pop_back();
    write(own, words[own], donor);
    words[donor] -= height - words[own];
    if (words[donor] < height) {
      tall_ones.pop_back();
      short_ones.push_back(donor);
    }
  }
  for (const std::size_t full : tall_ones) write(full, 0, full);
}

}  // namespace

alias_tables alias_tables_of(std::span<const pairing> matches, const ratings& strengths) {
  alias_tables tables;
  std::vector<std::vector<likely_score>> scores;
  for (const pairing& each : matches) {
    scores.push_back(likeliest_of(possible_scores(strengths, each)));
    score& highest = tables.highest.emplace_back();
    for (const auto& [probability, result] : scores.back())
      highest = {std::max(highest.home, result.home), std::max(highest.away, result.away)};
    while (scores.back().size() > 1U << tables.column_bits) ++tables.column_bits;
    if (matches.size() << tables.column_bits > most_columns) {
      throw data_error(fmt::format("{} against {} is rated at too many goals to simulate; raise --shrink",
                                   each.home, each.away));
    }
  }
  const std::size_t width = std::size_t{1} << tables.column_bits;
  tables.columns.resize(matches.size() * width);
  for (std::size_t i = 0; i < matches.size(); ++i)
    fill_alias_table(scores[i], {&tables.columns[i * width], width});
  return tables;
}

}  // namespace yoke::apps::football
