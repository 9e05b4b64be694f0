// A made-up league, for trying the commands without a file.
#pragma once

#include "football/results.hpp"

namespace yoke::apps::football {

/// Twenty teams and all 380 matches, of which the first half have results. It is the same on every machine.
[[nodiscard]] results demo_league();

}  // namespace yoke::apps::football
