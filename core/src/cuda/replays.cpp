// Recognising a launch, and making its graph.
#include "cuda/replays.hpp"

#include <algorithm>
#include <iterator>

namespace yoke::detail::cuda {
namespace {

constexpr std::size_t most_remembered = 8;
constexpr std::size_t times_worth_a_graph = 64;  // which takes about as long to make as it saves in so many

cudaGraphExec_t make_graph(const cudaKernelNodeParams& launch, int device) {
  constexpr std::string_view operation = "making a graph";
  cudaGraph_t made = nullptr;
  check(cudaGraphCreate(&made, 0), device, operation);
  const owned<cudaGraph_t> plan(made, cudaGraphDestroy);
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddKernelNode(&node, plan.get(), nullptr, 0, &launch), device, operation);
  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiate(&ready, plan.get(), 0), device, operation);
  return ready;
}

}  // namespace

cudaGraphExec_t replays::graph_of(const cudaKernelNodeParams& launch,
                                  std::span<const launch_argument> arguments, int device) {
  seen_launch& own = look_up(launch, arguments);
  if (++own.times == times_worth_a_graph) own.graph.reset(make_graph(launch, device));
  return own.graph.get();
}

replays::seen_launch& replays::look_up(const cudaKernelNodeParams& launch,
                                       std::span<const launch_argument> arguments) {
  key_.clear();
  const auto append = [&](std::span<const std::byte> more) {
    key_.append(reinterpret_cast<const char*>(more.data()), more.size());
  };
  append(std::as_bytes(std::span(&launch.func, 1)));
  append(std::as_bytes(std::span(&launch.gridDim, 1)));
  append(std::as_bytes(std::span(&launch.blockDim, 1)));
  for (const launch_argument& each : arguments) append(each.bytes());

  auto found = std::ranges::find(recent_, key_, &seen_launch::key);
  if (found == recent_.end()) {
    if (recent_.size() < most_remembered) recent_.emplace_back();
    found = std::prev(recent_.end());
    found->key.swap(key_);
    found->times = 0;
    found->graph.reset();
  }
  recent_.splice(recent_.begin(), recent_, found);
  return *found;
}

}  // namespace yoke::detail::cuda
