// Users' own CUDA calls as a GPU side.
#include <cuda_runtime_api.h>

#include <yoke/yoke.hpp>

#include "support/helpers.hpp"

namespace yoke {
namespace {

TEST(own_cuda_code, has_ended_on_the_workers_stream_before_its_result_is_passed_on) {
  if (std::ranges::count(devices(), "cuda:0", &device::name) == 0) GTEST_SKIP() << "no CUDA device";
  const on scope("cuda:0");
  const auto enqueue = [](int) {
    int current = -1;
    EXPECT_EQ(cudaGetDevice(&current), cudaSuccess);
    EXPECT_EQ(current, 0);
    auto flag = std::make_shared<std::atomic<bool>>(false);
    const auto set_late = [](void* target) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      *static_cast<std::atomic<bool>*>(target) = true;
    };
    EXPECT_EQ(cudaLaunchHostFunc(native<cudaStream_t>(), set_late, flag.get()), cudaSuccess);
    return flag;
  };
  const auto read = [](const std::shared_ptr<std::atomic<bool>>& flag) { return flag->load(); };
  EXPECT_THAT(run(hyb_farm(pipe(enqueue, read)), support::count_to(4)), ::testing::Each(true));
}

TEST(own_cuda_code, can_use_a_buffers_memory) {
  if (std::ranges::count(devices(), "cuda:0", &device::name) == 0) GTEST_SKIP() << "no CUDA device";
  const on scope("cuda:0");
  const buffer<std::uint8_t> bytes(this_device(), 3);
  ASSERT_EQ(cudaMemsetAsync(bytes.native(), 7, 3, native<cudaStream_t>()), cudaSuccess);
  std::vector<std::uint8_t> back(3);
  bytes.download(back);
  EXPECT_THAT(back, ::testing::Each(7));
}

}  // namespace
}  // namespace yoke
