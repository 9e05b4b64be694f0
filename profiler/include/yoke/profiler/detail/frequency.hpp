// How often something has happened of late.
#pragma once

#include <algorithm>

namespace yoke::detail {

/// The mean of all that it has seen, until the older chances begin to fade.
struct frequency {
  void count(bool has_happened) noexcept {
    constexpr double most_chances = 16;
    chances = std::min(chances + 1, most_chances);
    share += ((has_happened ? 1 : 0) - share) / chances;
  }

  double share = 0;
  double chances = 1;  ///< The first share counts as one.
};

}  // namespace yoke::detail
