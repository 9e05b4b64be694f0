// The kernels that are for CUDA alone compile with NVRTC, which needs no card. The other kernels are compiled
// as the tests of their skeletons run through OpenCL with YOKE_CHECK_CUDA=1.
#include <gtest/gtest.h>

#include <yoke/yoke.hpp>

#include "algorithms/select.hpp"
#include "data/scan/on_device.hpp"
#include "portable/library.hpp"

namespace yoke::detail {
namespace {

YOKE_STRUCT(span_of_time, double begin; double end;);
constexpr auto cover = YOKE_FN((span_of_time a, span_of_time b) {
  a.end = b.end;
  return a;
});

bool compiles(const kernel& made) {
  const bool is_cpp = text_of(made).find("namespace yoke_kernel") != std::string::npos;
  return check_with_nvrtc(with_prelude({.language = is_cpp ? language::dialect_in_cpp : language::dialect,
                                        .text = text_of(made),
                                        .entry = made.name(),
                                        .is_generated = true,
                                        .has_axes = false},
                                       backend::cuda));
}

class cuda_text : public ::testing::Test {
  void SetUp() override {
    if (!check_with_nvrtc({language::cuda_cpp, "__global__ void k() {}", "k"}))
      GTEST_SKIP() << "NVRTC is not installed";
  }
};

template <class T, class Op>
void expect_scan_to_compile(const auto& source, const Op& op) {
  const T start{};
  const typed_folding fold(source, {source.shape().size(), 1}, op, start, true);
  const auto write_result = [](kernel_writer&) { return typed_text{"(a)", stored_type_of<T>()}; };
  const auto unused = [](auto...) {};
  EXPECT_TRUE(
      compiles(write_cuda_scan({}, fold, {unused, false, unused, write_result}, operands_of(source))));
}

TEST_F(cuda_text, of_the_scan_in_one_pass_compiles_for_numbers_structures_and_checked_reads) {
  const vector<float> x(1);
  expect_scan_to_compile<std::uint8_t>(to_node(vector<std::uint8_t>(1)), yoke::max);
  expect_scan_to_compile<float>(to_node(x), plus);
  expect_scan_to_compile<span_of_time>(to_node(vector<span_of_time>(1)), cover);
  expect_scan_to_compile<float>(
      map(YOKE_FN((array<float> all, int i) { return all[i]; }), whole(x), indices(1)), plus);
}

TEST_F(cuda_text, of_the_selection_in_one_pass_compiles_for_flags_and_for_runs) {
  vector<std::uint8_t> bytes(1);
  const auto resized = resizer_of(bytes);
  const auto spans = to_node(vector<span_of_time>(1));
  const auto numbers = to_node(bytes);
  const typed_source source(spans);
  const typed_source<bool, std::remove_const_t<decltype(numbers)>> flags(numbers);
  EXPECT_TRUE(compiles(write_cuda_selection({}, {.source = &source, .flags = &flags, .resized = resized},
                                            *in_one_kernel(source.operands, flags.operands))));
  with_runs(
      numbers, difference_for<std::uint8_t>(equality()), [&](const element_source& own, const marking& how) {
        EXPECT_TRUE(compiles(write_cuda_selection(
            {}, {.source = &own, .runs = &how, .resized = resized, .with_positions = true}, own.operands)));
      });
}

}  // namespace
}  // namespace yoke::detail
