// A picture of the Mandelbrot set.
#include "mandelbrot.hpp"

#include <cstddef>
#include <cstdint>

#include <yoke/yoke.hpp>

#include "compare.hpp"

using example::escape_time;

int main() {
  constexpr int size = 400;

  const yoke::matrix<std::uint8_t> picture = yoke::map(escape_time, yoke::indices(size, size), size);

  std::vector<std::uint8_t> plain;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) plain.push_back(escape_time(row, column, size));
  }
  return example::compare("the picture", picture.read(), plain, 0);
}
