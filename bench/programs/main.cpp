// yoke_bench_program NAME SIZE ROUNDS
#include <cstdio>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "programs.hpp"

int main(int count, char** words) try {
  using namespace yoke::bench::programs;
  const std::map<std::string, double (*)(std::size_t, int)> all{
      {"nas_ep", nas_ep},   {"nas_cg", nas_cg},   {"nas_mg", nas_mg}, {"k_means", k_means},
      {"n_body", n_body},   {"options", options}, {"wave", wave},     {"mandelbrot", mandelbrot},
      {"queries", queries}, {"frames", frames},   {"darts", darts}};
  if (count != 4) throw std::invalid_argument("usage: yoke_bench_program NAME SIZE ROUNDS\n");
  fmt::print("{}\n", all.at(words[1])(std::stoull(words[2]), std::stoi(words[3])));
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
