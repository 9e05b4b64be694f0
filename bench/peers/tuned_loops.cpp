// OpenMP and oneTBB at their best: vector loops, and an even share for each thread that stays in its cache.
#include <functional>
#include <numeric>

#include <omp.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>

#include "peers/cores.hpp"

namespace yoke::bench::peers {
namespace {

using range = tbb::blocked_range<std::size_t>;

constexpr std::size_t grain = 4096;

void saxpy_over(const operands& at, const range& own) {
  const float* const x = at.x;
  const float* const y = at.y;
  float* const result = at.result;
#pragma omp simd
  for (std::size_t i = own.begin(); i < own.end(); ++i) result[i] = 2 * x[i] + y[i];
}

// 32 lanes are several vectors, which hides the time that an addition takes.
template <bool IsDot>
float sum_over(const operands& at, const range& own) {
  const float* const x = at.x;
  const float* const y = at.y;
  float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
  for (std::size_t i = own.begin(); i < own.end(); ++i) sum += IsDot ? x[i] * y[i] : x[i];
  return sum;
}

float scan_over(const operands& at, const range& own, float before) {
  const float* const x = at.x;
  float* const result = at.result;
  float sum = 0;
#pragma omp simd reduction(inscan, + : sum)
  for (std::size_t i = own.begin(); i < own.end(); ++i) {
    sum += x[i];
#pragma omp scan inclusive(sum)
    result[i] = before + sum;
  }
  return before + sum;
}

range share_of_this_thread(std::size_t size) {
  const auto thread = static_cast<std::size_t>(omp_get_thread_num());
  const auto threads = static_cast<std::size_t>(omp_get_num_threads());
  return {size * thread / threads, size * (thread + 1) / threads};
}

template <bool IsDot>
std::vector<named> sums() {
  const auto with_openmp = [](const operands& at) {
    float sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += sum_over<IsDot>(at, share_of_this_thread(at.size));
    *at.number = sum;
  };
  const auto with_tbb = [](const operands& at) {
    const auto add = [&](const range& own, float sum) { return sum + sum_over<IsDot>(at, own); };
    *at.number =
        tbb::parallel_reduce(range(0, at.size, grain), 0.F, add, std::plus(), tbb::static_partitioner());
  };
  return {{"openmp", with_openmp}, {"tbb", with_tbb}};
}

}  // namespace

std::vector<named> saxpy_on_cores() {
  const auto with_openmp = [](const operands& at) {
#pragma omp parallel
    saxpy_over(at, share_of_this_thread(at.size));
  };
  const auto with_tbb = [](const operands& at) {
    tbb::parallel_for(
        range(0, at.size, grain), [&](const range& own) { saxpy_over(at, own); }, tbb::static_partitioner());
  };
  return {{"openmp", with_openmp}, {"tbb", with_tbb}};
}

std::vector<named> sum_on_cores() { return sums<false>(); }
std::vector<named> dot_on_cores() { return sums<true>(); }

std::vector<named> scan_on_cores() {
  const auto with_openmp = [](const operands& at) {
    static std::vector<float> totals(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
    {
      const range own = share_of_this_thread(at.size);
      const auto total = totals.begin() + omp_get_thread_num();
      *total = sum_over<false>(at, own);
#pragma omp barrier
      scan_over(at, own, std::accumulate(totals.begin(), total, 0.F));
    }
  };
  const auto with_tbb = [](const operands& at) {
    const auto pass = [&](const range& own, float sum, bool is_final) {
      return is_final ? scan_over(at, own, sum) : sum + sum_over<false>(at, own);
    };
    tbb::parallel_scan(range(0, at.size, grain), 0.F, pass, std::plus());
  };
  return {{"openmp", with_openmp}, {"tbb", with_tbb}};
}

}  // namespace yoke::bench::peers
