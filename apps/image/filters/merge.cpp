// Filling one image's black and white with another's pixels.
#include <yoke/yoke.hpp>

#include "image/filters/filters.hpp"

namespace yoke::apps::image {

// clang-format off

YOKE_CONST(near_black, 20);  // of 255

YOKE_DEF(is_blank, (uint16_t red, uint16_t green, uint16_t blue, uint16_t top) {
  const int brightest = max(red > green ? red : green, blue);
  const int darkest = min(red < green ? red : green, blue);
  return (uint8_t)(brightest * 255 < near_black * top || darkest == top);
});

YOKE_DEF(filled_in, (uint8_t blank, uint16_t front, uint16_t back) { return blank != 0 ? back : front; });

// clang-format on

picture merge(const picture& front, const picture& back) {
  const layout& shape = front.shape();
  const auto colour = [&](std::size_t number) { return front.array(number % shape.colours); };
  const matrix<std::uint8_t> blanks = map(is_blank, colour(0), colour(1), colour(2), shape.top());
  picture result = front.blank();
  for (std::size_t plane = 0; plane < shape.planes(); ++plane)
    result.array(plane) = map(filled_in, blanks, front.array(plane), back.array(plane));
  return result;
}

}  // namespace yoke::apps::image
