// What users would write for the cores without Yoke.
#pragma once

#include <string>
#include <vector>

#include "operands.hpp"

namespace yoke::bench::peers {

struct named {
  std::string name;
  void (*work)(const operands&);
};

/// Each through OpenMP and through oneTBB, compiled for this very processor.
std::vector<named> saxpy_on_cores();
std::vector<named> sum_on_cores();
std::vector<named> dot_on_cores();
std::vector<named> scan_on_cores();

/// Through OpenMP alone.
void sobel_on_cores(const operands& at);

}  // namespace yoke::bench::peers
