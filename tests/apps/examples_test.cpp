// Each example checks itself against a plain loop, under every placement.
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/process.hpp"

namespace yoke {
namespace {

YOKE_UNDER_EVERY_PLACEMENT(examples);

TEST_P(examples, agree_with_their_plain_loops) {
  const std::string check = GetParam() == "opencl:0" ? "YOKE_CHECK_CUDA=1" : "YOKE_CHECK_CUDA=0";
  std::vector<std::string> names{"ad_views",       "video_frames",  "brusselator",      "conjugate_gradients",
                                 "wave",           "dot_product",   "flow_models",      "gaussian_blur",
                                 "image_pipeline", "sensor_stream", "word_frequencies", "mandelbrot",
                                 "matrix_product", "prefix_sums",   "simpson",          "sobel",
                                 "breadth_first",  "tpch"};
  if (support::has_cpp()) names.insert(names.end(), {"black_scholes", "k_means", "nbody", "pearson"});
  for (const std::string& name : names) {
    const support::outcome result =
        support::process({"yoke_example_" + name}, {"YOKE_DEVICES=" + GetParam(), check}).wait();
    EXPECT_EQ(result.exit_code, 0) << name << ": " << result.out << result.err;
    EXPECT_THAT(result.out, ::testing::HasSubstr("agrees with a plain loop")) << name;
  }
}

TEST_P(examples, give_the_published_results_of_the_nas_benchmarks) {
  for (const std::string program :
       {"yoke_example_nas_cg", "yoke_example_nas_ep", "yoke_example_nas_is", "yoke_example_nas_mg"}) {
    for (const std::string name : {"S", "W"}) {
      if (name == "W" && !support::is_optimised) continue;  // it would take minutes
      const support::outcome result =
          support::process({program, name}, {"YOKE_DEVICES=" + GetParam()}).wait();
      EXPECT_THAT(result.out, ::testing::HasSubstr("agrees with the published one")) << program << result.err;
    }
  }
}

TEST(kernels_for_opencl, also_go_through_nvrtc_when_that_is_asked_for) {
  YOKE_NEEDS_POCL();
  if (check_portable(kernel("__global__ void k() {}", "k")).empty()) GTEST_SKIP() << "NVRTC is not installed";
  const std::vector<std::string> settings{"YOKE_DEVICES=" + support::cpu_through_opencl()->name(),
                                          "YOKE_CHECK_CUDA=1", "YOKE_LOG=debug"};
  EXPECT_THAT(support::process({"yoke_example_pi"}, settings).wait().err,
              ::testing::HasSubstr("NVRTC: checking kernel 'yoke_map'"));
  EXPECT_THAT(support::process({"yoke", "doctor"}, settings).wait().err,
              ::testing::HasSubstr("NVRTC: checking"));
}

TEST(cuda_examples, agree_with_their_plain_loops) {
  if (std::ranges::count(devices(), "cuda:0", &device::name) == 0) GTEST_SKIP() << "no CUDA device";
  for (const std::string words : {"cuda:0", "cpu,cuda:0", "auto"})
    EXPECT_EQ(support::process({"yoke_example_own_cuda"}, {"YOKE_DEVICES=" + words}).wait().exit_code, 0)
        << words;
  const support::outcome sorted = support::process({"yoke_example_with_thrust"}).wait();
  EXPECT_THAT(sorted.out, ::testing::HasSubstr("agrees with a plain loop")) << sorted.err;
}

TEST(kernel_cache, serves_processes_that_compile_at_once_and_survives_damage) {
  const std::optional<device> pocl = support::cpu_through_opencl();
  if (!pocl) GTEST_SKIP() << "no OpenCL device for the CPU, such as PoCL's";
  const support::scratch_folder folder;
  const std::vector<std::string> settings{"YOKE_DEVICES=" + pocl->name(),
                                          "YOKE_CACHE_DIR=" + folder.path().string(), "YOKE_LOG=info"};
  support::process first({"yoke_example_dot_product"}, settings);
  support::process second({"yoke_example_dot_product"}, settings);
  int compilers = 0;
  for (const support::outcome& each : {first.wait(), second.wait()}) {
    EXPECT_EQ(each.exit_code, 0);
    for (std::size_t at = 0; (at = each.err.find("compiling kernel", at + 1)) != std::string::npos;)
      ++compilers;
  }

  std::map<std::filesystem::path, std::uintmax_t> damaged;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "kernels-v1"))
    std::filesystem::resize_file(entry, damaged[entry] = entry.file_size() / 2);
  EXPECT_FALSE(damaged.empty());
  EXPECT_EQ(compilers, damaged.size());
  EXPECT_EQ(support::process({"yoke_example_dot_product"}, settings).wait().exit_code, 0);
  for (const auto& [path, size] : damaged) EXPECT_GT(std::filesystem::file_size(path), size);
}

}  // namespace
}  // namespace yoke
