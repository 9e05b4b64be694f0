// A workload as its peers see it: plain pointers, on the host or on the device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace yoke::bench {

struct operands {
  const float* x;
  const float* y;
  float* result;
  std::size_t size;
  const std::uint8_t* image;
  std::uint8_t* edges;
  int rows;
  int columns;
  double* number;  ///< Always on the host.
};

}  // namespace yoke::bench
