// Launches that a stream makes again and again, as CUDA graphs. One starts 2.5 µs sooner than a plain launch.
#pragma once

#include <cstddef>
#include <list>
#include <span>
#include <string>

#include "cuda/runtime.hpp"

namespace yoke::detail::cuda {

class replays {
 public:
  /// A graph of that launch, or null unless it has lately come many times with the very same arguments.
  [[nodiscard]] cudaGraphExec_t graph_of(const cudaKernelNodeParams& launch,
                                         std::span<const launch_argument> arguments, int device);

 private:
  struct seen_launch {
    std::string key;
    std::size_t times = 0;
    owned<cudaGraphExec_t> graph{nullptr, cudaGraphExecDestroy};
  };

  seen_launch& look_up(const cudaKernelNodeParams& launch, std::span<const launch_argument> arguments);

  std::list<seen_launch> recent_;  // the latest first
  std::string key_;                // only so that a look-up allocates nothing
};

}  // namespace yoke::detail::cuda
