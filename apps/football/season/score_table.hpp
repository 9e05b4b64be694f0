// A fixture's scores as an alias table (Walker, 1977), from which one random word draws one in constant time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "football/model/ratings.hpp"

namespace yoke::apps::football {

struct likely_score {
  score result;
  double probability = 0;
};

/// The most probability that the scores which cannot be drawn may have.
constexpr double uncovered_probability = 1e-6;

/// The fewest scores that cover all but `uncovered_probability`, likeliest first. Nothing if that would take
/// scores of more than 127 goals.
[[nodiscard]] std::optional<std::vector<likely_score>> likely_scores(const score_odds& odds);

/// Fills the columns, whose number is a power of two and at least that of the scores. Each score is drawn by
/// its share of the 2^32 words, rounded. rules.hpp has the columns' format.
void fill_alias_table(std::span<const likely_score> scores, std::span<std::uint64_t> columns);

}  // namespace yoke::apps::football
