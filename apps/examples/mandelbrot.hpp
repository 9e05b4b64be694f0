// The Mandelbrot set, in fixed point so that every processor gives the same picture. The benchmarks time
// it too.
#pragma once

#include <cstdint>

#include <yoke/yoke.hpp>

namespace example {

YOKE_CONST(one, 1 << 24);

// clang-format off
constexpr auto escape_time = YOKE_FN((int row, int column, int size) {
  const int64_t real = (int64_t)3 * one * column / size - (int64_t)2 * one;
  const int64_t imaginary = (int64_t)3 * one * row / size - 3 * one / 2;
  int64_t x = 0;
  int64_t y = 0;
  int steps = 0;
  for (; steps < 255 && (x * x + y * y) / one / one < 4; ++steps) {
    const int64_t next = (x * x - y * y) / one + real;
    y = 2 * x * y / one + imaginary;
    x = next;
  }
  return (uint8_t)steps;
});
// clang-format on

}  // namespace example
