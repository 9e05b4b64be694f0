// The random data and the functions that the data-parallel benchmarks share.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include <yoke/yoke.hpp>

#include "contest.hpp"
#include "examples/sobel.hpp"
#include "operands.hpp"

namespace yoke::bench {

// clang-format off
constexpr auto uniform = YOKE_FN((uint64_t i, uint64_t seed) { return (float)(rng_at(seed, i, 0).x >> 8) * 0x1p-24F; });
constexpr auto pixel = YOKE_FN((uint64_t row, uint64_t column) { return rng_at(3, row, column).x % 64; });
constexpr auto axpy = YOKE_FN((float a, float x, float y) { return a * x + y; });
// clang-format on

struct workload_size {
  std::size_t floats;
  std::size_t rows;
  std::size_t columns;
};

/// The same for every device and peer. A task leaves its result in `result`, `edges` or `number`.
struct workload {
  explicit workload(workload_size size)
      : x(map(uniform, indices(size.floats), 1)),
        y(map(uniform, indices(size.floats), 2)),
        image(map(pixel, indices(size.rows, size.columns))) {}

  /// This device's, with no result in it.
  static workload& cleared(workload_size size) {
    static std::map<std::tuple<std::string, std::size_t, std::size_t, std::size_t>, workload> all;
    workload& own =
        all.try_emplace({this_device().name(), size.floats, size.rows, size.columns}, size).first->second;
    own.result = own.x * 0.F;
    own.edges = own.image * 0;
    own.number = 0;
    return own;
  }

  [[nodiscard]] double answer() const {
    return reduce(result, 0.0, plus) + reduce(edges, 0.0, plus) + number;
  }

  vector<float> x;
  vector<float> y;
  matrix<std::uint8_t> image;
  vector<float> result;
  matrix<std::uint8_t> edges;
  double number = 0;
};

inline void saxpy_with_yoke(workload& data) {
  data.result = map(axpy, 2.F, data.x, data.y);
  this_device().wait();
}

inline void sum_with_yoke(workload& data) { data.number = reduce(data.x, 0, plus); }
inline void dot_with_yoke(workload& data) { data.number = reduce(data.x * data.y, 0, plus); }

inline void scan_with_yoke(workload& data) {
  data.result = inclusive_scan(data.x, plus);
  this_device().wait();
}

inline void sobel_with_yoke(workload& data) {
  data.edges = map_overlap(example::sobel, data.image, 1, edge::nearest);
  this_device().wait();
}

inline contender ours(const std::string& name, const std::string& placement, workload_size size,
                      void (*work)(workload&)) {
  return {name, placement, [=] {
            workload& data = workload::cleared(size);
            return trial{[work, &data] { work(data); }, [&data] { return data.answer(); }};
          }};
}

/// A peer works on the same memory, and gets its pointers outside the timing.
inline contender peer(const std::string& name, const std::string& placement, workload_size size,
                      void (*work)(const operands&)) {
  return {name, placement, [=] {
            workload& data = workload::cleared(size);
            const device where = this_device();
            const operands at{.x = data.x.read(where).data(),
                              .y = data.y.read(where).data(),
                              .result = data.result.write(where).data(),
                              .size = size.floats,
                              .image = data.image.read(where).data(),
                              .edges = data.edges.write(where).data(),
                              .rows = static_cast<int>(size.rows),
                              .columns = static_cast<int>(size.columns),
                              .number = &data.number};
            return trial{[work, at] { work(at); }, [&data] { return data.answer(); }};
          }};
}

}  // namespace yoke::bench
