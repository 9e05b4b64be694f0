// C programs print the same through the macros and through `yoke cc`, under every placement.
#include <iterator>
#include <sstream>

#include "c/support.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using ::testing::HasSubstr;
using namespace support;

// PoCL takes three times as long over a kernel that it optimises.
std::string printed_by(const std::string& program, const std::string& placement = "seq") {
  words settings{"YOKE_DEVICES=" + placement, "POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable"};
  const bool has_much_c =
      program.ends_with("language") || program.ends_with("nbody") || program.ends_with("simpson");
  if (placement == "opencl:0" && has_much_c) settings.emplace_back("YOKE_CHECK_CUDA=1");
  const outcome result = process({program}, settings).wait();
  EXPECT_EQ(result.exit_code, 0) << program << ": " << result.out << result.err;
  EXPECT_THAT(result.err, ::testing::Not(HasSubstr("error")))
      << program;  // PoCL's, before a second try as C++
  EXPECT_NE(result.out, "") << program;
  return result.out;
}

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream all(text);
  return {std::istream_iterator<double>(all), {}};
}

YOKE_UNDER_EVERY_PLACEMENT(c_programs);

TEST_P(c_programs, of_the_examples_give_the_bits_of_the_macros) {
  YOKE_NEEDS_CC();
  for (const std::string name : {"correlation", "matrix_product", "nbody"}) {
    const std::string program = "yoke_example_c_" + name;
    EXPECT_EQ(printed_by(program, GetParam()), printed_by(program + "_sequential")) << name;
  }
}

// The macros call the C library's logarithm and cosine, whose last bits are its own.
TEST_P(c_programs, with_maths_give_the_same_bits_everywhere_and_nearly_those_of_the_macros) {
  YOKE_NEEDS_CC();
  const std::string area = printed_by("yoke_example_c_simpson", GetParam());
  EXPECT_EQ(area, printed_by("yoke_example_c_simpson"));
  EXPECT_THAT(numbers_in(area),
              ::testing::Pointwise(::testing::DoubleNear(1e-12),
                                   numbers_in(printed_by("yoke_example_c_simpson_sequential"))));
}

TEST_P(c_programs, make_every_call_at_empty_and_odd_sizes) {
  YOKE_NEEDS_CC();
  EXPECT_EQ(printed_by("yoke_test_c_calls", GetParam()), printed_by("yoke_test_c_calls_sequential"));
}

TEST_P(c_programs, mean_what_they_mean_in_c) {
  YOKE_NEEDS_CC();
  EXPECT_EQ(printed_by("yoke_test_c_language", GetParam()), printed_by("yoke_test_c_language_sequential"));
}

TEST_P(c_programs, run_a_chain_into_a_reduce_as_one_pass_and_store_what_is_read_often) {
  YOKE_NEEDS_CC();
  const std::string counts = printed_by("yoke_test_c_fusion", GetParam());
  const bool is_one_device =
      GetParam().find(':') != std::string::npos && GetParam().find(',') == std::string::npos;
  EXPECT_THAT(counts, HasSubstr(is_one_device ? "chain: 1 passes, 0 arrays, 1 kernels"
                                              : "chain: 1 passes, 0 arrays"));
  EXPECT_THAT(counts, HasSubstr("again: 11 passes, 1 arrays"));
  EXPECT_THAT(printed_by("yoke_test_c_fusion"), ::testing::EndsWith(counts.substr(counts.find("0x"))));
}

TEST(c_manual, gives_the_output_that_it_shows) {
  YOKE_NEEDS_CC();
  EXPECT_EQ(printed_by("yoke_example_c_squares"), "55\n");
  EXPECT_EQ(printed_by("yoke_example_c_squares_sequential"), "55\n");
}

TEST(c_failure, names_the_call_once) {
  YOKE_NEEDS_CC();
  YOKE_NEEDS_POCL();
  const scratch_folder cache;
  const outcome result = process({"yoke_example_c_simpson"}, {"YOKE_DEVICES=" + cpu_through_opencl()->name(),
                                                              "POCL_EXTRA_BUILD_FLAGS=-no-such-option",
                                                              "YOKE_CACHE_DIR=" + cache.path().string()})
                             .wait();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err,
              ::testing::AllOf(HasSubstr(" reduce: "), ::testing::Not(HasSubstr("reduce: reduce:"))));
}

TEST(c_misuse, ends_both_builds_with_the_place_and_the_call) {
  YOKE_NEEDS_CC();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"lengths", "zipwith: the arrays have unequal lengths, 3 and 4"},
      {"wrapped", "map: the arrays have unequal lengths, 3 and 2"},
      {"above", "skel_get_element: the index 3 is out of range for 3 elements"},
      {"below", "skel_set_element: the index -1 is out of range"},
      {"negative", "generate: the length -2 is negative"},
      {"unfilled", "skel_dup_contents: the array has no elements"},
      {"unwrapped", "skel_unwrap: the array wraps no memory"},
      {"deleted", "reduce: the array was deleted"},
      {"deleted_target", "mapls: the array was deleted"},
      {"unbegun", "skel_wrap: the array was not begun by skel_new"}};
  for (const std::string program : {"yoke_test_c_calls", "yoke_test_c_calls_sequential"}) {
    for (const auto& [misuse, message] : cases) {
      const outcome result = process({program, misuse}).wait();
      expect_refusal(result, 1, message);
      EXPECT_THAT(result.err, ::testing::ContainsRegex("calls.c:[0-9]+: "));
    }
  }
  expect_refusal(process({"yoke_example_c_squares"}, {"YOKE_DEVICES=nowhere"}).wait(), 1,
                 "YOKE_DEVICES: unknown");
}

}  // namespace
}  // namespace yoke
