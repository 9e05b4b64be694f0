// A body's step under the pull of all the others, which the benchmarks time too.
#pragma once

#include <yoke/yoke.hpp>

namespace example {

// clang-format off
YOKE_CODE(
  constexpr float softening = 0.01F;
  constexpr float time_step = 1e-3F;

  struct vec2 {
    float x = 0, y = 0;
    friend vec2 operator-(vec2 a, vec2 b) { return {a.x - b.x, a.y - b.y}; }
    [[nodiscard]] vec2 plus(float by, vec2 more) const { return {fma(by, more.x, x), fma(by, more.y, y)}; }
  };
  struct body { vec2 place, speed; };
)
constexpr auto at_rest = YOKE_FN((float x, float y) { return body{{x, y}, {}}; });
constexpr auto advance = YOKE_FN((body own, yoke::array<body> all, int count) {
  vec2 pull;
  YOKE_UNROLL(128)
  for (int i = 0; i < count; ++i) {
    const vec2 apart = all[i].place - own.place;
    const float inverse = yoke::fast::rsqrt(fma(apart.x, apart.x, fma(apart.y, apart.y, softening)));
    pull = pull.plus(inverse * inverse * inverse, apart);
  }
  return body{own.place.plus(time_step, own.speed), own.speed.plus(time_step, pull)};
});
// clang-format on

}  // namespace example
