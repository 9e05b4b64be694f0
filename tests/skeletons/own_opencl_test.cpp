// Users' own OpenCL calls as a GPU side.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <yoke/yoke.hpp>

#include "support/helpers.hpp"

namespace yoke {
namespace {

// Leaves a read of `value` on the queue, into the vector that it returns.
struct fill_and_read {
  std::vector<int> operator()(int value) {
    constexpr std::size_t size = 100'000;
    if (!stored) stored = std::make_shared<buffer<int>>(this_device(), size);
    auto* memory = static_cast<cl_mem>(stored->native());
    auto* queue = native<cl_command_queue>();
    std::vector<int> back(size, -1);
    EXPECT_EQ(
        clEnqueueFillBuffer(queue, memory, &value, sizeof value, 0, size * sizeof value, 0, nullptr, nullptr),
        CL_SUCCESS);
    EXPECT_EQ(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, size * sizeof value, back.data(), 0, nullptr,
                                  nullptr),
              CL_SUCCESS);
    return back;
  }

  std::shared_ptr<buffer<int>> stored;
};

TEST(own_opencl_code, has_ended_on_the_workers_queue_before_its_result_is_passed_on) {
  device_list all = devices();
  std::erase_if(all, [](device d) { return d.info().backend != backend::opencl; });
  if (all.empty()) GTEST_SKIP() << "no OpenCL device";
  for (const device each : all) {
    const on scope(each);
    EXPECT_NE(native<cl_context>(), nullptr);
    EXPECT_NE(native<cl_device_id>(), nullptr);
    const auto last = [](const std::vector<int>& back) { return back.back(); };
    EXPECT_EQ(run(hyb_farm(pipe(fill_and_read(), last)), support::count_to(20)), support::count_to(20));
  }
}

}  // namespace
}  // namespace yoke
