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

/// Plain OpenMP loops, with no flag but `-O3`. Simpson's rule integrates x·log x·cos x in `size` steps.
void plain_sobel(const operands& at);
void plain_simpson(const operands& at);
constexpr double simpson_from = 1;
constexpr double simpson_to = 10;

}  // namespace yoke::bench::peers
