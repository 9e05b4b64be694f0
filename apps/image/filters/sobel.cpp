// Sobel's edge detector.
#include <algorithm>

#include <yoke/yoke.hpp>

#include "image/filters/filters.hpp"

namespace yoke::apps::image {

// clang-format off

// Devices' square roots differ in their last bits, so integers have the last word.
YOKE_DEF(nearest_root, (uint32_t square) {
  const uint32_t near = (uint32_t)(int)sqrt((float)square);
  return near + (uint32_t)(square > near * near + near);
});

YOKE_DEF(edge_strength, (yoke::neighbours<uint16_t> p, uint32_t top) {
  const int across = p(-1, 1) + 2 * p(0, 1) + p(1, 1) - p(-1, -1) - 2 * p(0, -1) - p(1, -1);
  const int down = p(1, -1) + 2 * p(1, 0) + p(1, 1) - p(-1, -1) - 2 * p(-1, 0) - p(-1, 1);
  const uint32_t h = min((uint32_t)abs(across), top);
  const uint32_t v = min((uint32_t)abs(down), top);
  return (uint16_t)nearest_root(h * h + min(v * v, top * top - h * h));
});

// clang-format on

picture sobel(const picture& source) {
  const layout& shape = source.shape();
  picture result = source.blank();
  for (std::size_t colour = 0; colour < shape.colours; ++colour) {
    result.array(colour) =
        map_overlap(edge_strength, source.array(colour), 1, edge::nearest, std::uint32_t{shape.top()});
  }
  if (shape.has_alpha) std::ranges::copy(source.plane(shape.colours), result.plane(shape.colours).begin());
  return result;
}

}  // namespace yoke::apps::image
