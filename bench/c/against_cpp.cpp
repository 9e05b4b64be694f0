// What C costs: the four programs through `yoke cc` against the same in C++, and what fusion gains.
#include <cmath>
#include <memory>

#include <fmt/format.h>

#include "c/programs.h"
#include "contest.hpp"
#include "examples/simpson.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using input_list = std::vector<vector<double>>;

constexpr int matrix_size = C_MATRIX_SIZE;

// clang-format off
YOKE_CONST(bodies, BODIES);
YOKE_STRUCT(plane_vector, double x; double y;);
constexpr auto sample = YOKE_FN((int64_t step, int64_t i) { return (double)(i * step % 1000) / 1000; });
constexpr auto on_a_lattice = YOKE_FN((int i) {
  const int row = i / 128;
  const plane_vector place = {i % 128 * 0.25, row * 0.375};
  return place;
});
constexpr auto pull_on = YOKE_FN((plane_vector own, array<plane_vector> all) {
  plane_vector pull = {0, 0};
  for (int i = 0; i < bodies; ++i) {
    const plane_vector apart = {all.unchecked(i).x - own.x, all.unchecked(i).y - own.y};
    const double square = apart.x * apart.x + apart.y * apart.y + 0.01;
    const double strength = 1 / (square * sqrt(square));
    pull.x += strength * apart.x;
    pull.y += strength * apart.y;
  }
  return pull;
});
constexpr auto energy_after_a_step = YOKE_FN((plane_vector pull) {
  return (1e-3 * pull.x) * (1e-3 * pull.x) + (1e-3 * pull.y) * (1e-3 * pull.y);
});
// clang-format on

double nbody_in_cpp() {
  const vector<plane_vector> places = map(on_a_lattice, indices(bodies));
  return reduce(map(energy_after_a_step, map(pull_on, places, whole(places))), 0.0, plus);
}

double simpson_in_cpp(int intervals) {
  const double step = 9.0 / intervals;
  const auto points = indices(static_cast<std::size_t>(intervals) + 1);
  return reduce(map(example::weighted_height, points, intervals, 1.0, step), 0.0, plus) * step / 3;
}

double matrix_product_in_cpp(const input_list& lines) {
  double total = 0;
  for (const vector<double>& row : std::span(lines).first(matrix_size)) {
    for (const vector<double>& column : std::span(lines).last(matrix_size))
      total += reduce(row * column, 0.0, plus);
  }
  return total;
}

double correlation_in_cpp(const input_list& samples) {
  const auto count = static_cast<double>(samples[0].size());
  const auto dx = samples[0] - reduce(samples[0], 0.0, plus) / count;
  const auto dy = samples[1] - reduce(samples[1], 0.0, plus) / count;
  return reduce(dx * dy, 0.0, plus) / std::sqrt(reduce(dx * dx, 0.0, plus) * reduce(dy * dy, 0.0, plus));
}

struct input_size {
  int count = 0;
  int length = 0;
};

trial trial_of(std::function<double()> program) {
  const auto result = std::make_shared<double>();
  return {[result, program = std::move(program)] { *result = program(); }, [result] { return *result; }};
}

contender in_c(const std::string& name, const std::string& placement, input_size size,
               const std::function<double()>& program) {
  return {name, placement, [=] {
            c_fill_inputs(size.count, size.length);
            const std::shared_ptr<void> inputs(nullptr,
                                               [size](void* /*none*/) { c_free_inputs(size.count); });
            return trial_of([inputs, program] { return program(); });
          }};
}

contender in_cpp(const std::string& placement, input_size size,
                 const std::function<double(const input_list&)>& program) {
  return {"peer", placement, [=] {
            const auto inputs = std::make_shared<input_list>();
            for (std::int64_t step = 1; step <= size.count; ++step)
              inputs->emplace_back(map(sample, step, indices(static_cast<std::size_t>(size.length))));
            return trial_of([inputs, program] { return program(*inputs); });
          }};
}

// `length` is that of the longest arrays.
void add_c_programs_on(const std::string& placement, const std::string& where, int length,
                       std::vector<target>& targets) {
  const auto add = [&](const std::string& what, const contender& own, const contender& other,
                       const std::string& against, double bound) {
    const std::string task = fmt::format("c/{}/{}", where, what);
    add_contest(task, {own, other}, 1e-9);
    targets.push_back({fmt::format("{} in C on {}, against {}", what, where, against),
                       task + "/c",
                       {task + "/peer"},
                       target::sense::at_least,
                       bound});
  };
  const auto add_program = [&](const std::string& what, input_size size, const std::function<double()>& c,
                               const std::function<double(const input_list&)>& cpp) {
    add(what, in_c("c", placement, size, c), in_cpp(placement, size, cpp), "Yoke's C++", 0.9);
  };
  add_program("N-body", {}, c_nbody, [](const input_list& /*none*/) { return nbody_in_cpp(); });
  add_program(
      "Simpson", {}, [=] { return c_simpson(length); },
      [=](const input_list& /*none*/) { return simpson_in_cpp(length); });
  add_program("matrix product", {2 * matrix_size, length / 2}, c_matrix_product, matrix_product_in_cpp);
  add_program("correlation", {2, length}, [=] { return c_correlation(length); }, correlation_in_cpp);
  add("a fused chain", in_c("c", placement, {2, length}, [] { return c_chain(1); }),
      in_c("peer", placement, {2, length}, [] { return c_chain(0); }), "the same unfused", 2.44);
}

}  // namespace

std::vector<target> add_c_programs() {
  std::vector<target> targets;
  add_c_programs_on("cpu", "the cores", 1 << 25, targets);
  add_c_programs_on(first_gpu(backend::cuda), "the GPU", 1 << 27, targets);
  return targets;
}

}  // namespace yoke::bench
