// Frames blurred in one hybrid stage, and their edges found in the next. The benchmarks time it too.
#pragma once

#include <yoke/yoke.hpp>

#include "sobel.hpp"

namespace example {

using frame = yoke::matrix<std::uint8_t>;

// clang-format off
constexpr auto soften = YOKE_FN((yoke::neighbours<uint8_t> p) {
  const int corners = p(-1, -1) + p(-1, 1) + p(1, -1) + p(1, 1);
  const int sides = p(-1, 0) + p(0, -1) + p(0, 1) + p(1, 0);
  return (uint8_t)((corners + 2 * sides + 4 * p(0, 0) + 8) / 16);
});
// clang-format on

/// A frame that a GPU has blurred stays there for the second stage.
inline auto outlines() {
  const auto blur = [](const auto& pixels) -> frame {
    return yoke::map_overlap(soften, pixels, 1, yoke::edge::nearest);
  };
  const auto edges = [](const frame& pixels) -> frame {
    return yoke::map_overlap(sobel, pixels, 1, yoke::edge::nearest);
  };
  return yoke::pipe(yoke::hyb_farm(blur).retryable(), yoke::hyb_farm(edges).retryable());
}

}  // namespace example
