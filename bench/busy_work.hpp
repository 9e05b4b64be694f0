// Arithmetic that takes as long as is asked, on any processor.
#pragma once

#include <yoke/yoke.hpp>

namespace yoke::bench {

// Integers, so that every processor gives the same result. A step is a multiplication and an addition.
YOKE_DEF(stepped, (uint32_t x) { return x * (x | 1) + 12345; });
YOKE_DEF(
    stepped_8,
    (uint32_t x) { return stepped(stepped(stepped(stepped(stepped(stepped(stepped(stepped(x)))))))); });
YOKE_DEF(
    stepped_64, (uint32_t x) {
      return stepped_8(stepped_8(stepped_8(stepped_8(stepped_8(stepped_8(stepped_8(stepped_8(x))))))));
    });

constexpr auto one_step = YOKE_FN((uint32_t x) { return stepped(x); });
constexpr auto steps_64 = YOKE_FN((uint32_t x) { return stepped_64(x); });
constexpr auto many_steps = YOKE_FN((uint32_t x, int times_64) {
  for (int i = 0; i < times_64; ++i) x = stepped_64(x);
  return x;
});
constexpr auto random_word = YOKE_FN((uint64_t i) { return rng_at(7, i, 0).x; });

}  // namespace yoke::bench
