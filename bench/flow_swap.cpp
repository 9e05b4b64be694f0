// A thousand swapped iterations of a flow-model, against the same loop written directly.
#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include <yoke/yoke.hpp>

#include "contest.hpp"
#include "peers/filters.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

flow_model filter_model(std::size_t length) {
  flow_description filter = flow_model::from_xml(
#include "recursive_filter.xml.inc"
                                )
                                .description();
  filter.size = length;
  filter.threads = {length};
  return flow_model(filter).swap(0, 1).iterations(peers::filter_iterations);
}

double time_against_direct_loop(std::size_t length) {
  std::mt19937 random(length);
  std::vector inputs(2, std::vector<float>(length));
  for (float& each : inputs | std::views::join) each = std::uniform_real_distribution<float>()(random);
  const flow_model model = filter_model(length);
  const peers::filter_loop loop =
      this_device().info().backend == backend::cuda
          ? peers::filter_in_cuda(length)
          : peers::filter_in_opencl(native<_cl_context*>(), native<_cl_device_id*>(), length);
  std::vector<float> ours;
  std::vector<float> theirs;
  const double ratio = median_ratio_of([&] { ours = std::move(model(inputs).front()); },
                                       [&] { theirs = loop(inputs[0], inputs[1]); }, 75);
  if (!std::ranges::equal(ours, theirs, [](float one, float other) { return std::abs(one - other) < 1e-5F; }))
    throw std::runtime_error("flow: the filters' results differ\n");
  return ratio;
}

}  // namespace

std::vector<target> add_flow_swaps() {
  std::vector<target> targets;
  for (const std::size_t length : {1U << 12, 1U << 20}) {
    for (const auto& [kind, name] : {std::pair{backend::cuda, "CUDA"}, {backend::opencl, "OpenCL"}}) {
      const std::string task = fmt::format("flow/{}/{}", name, length);
      if (const std::string gpu = first_gpu(kind); !gpu.empty()) {
        add_measurement(task, [=] {
          const on scope(gpu);
          return time_against_direct_loop(length);
        });
      }
      targets.push_back({fmt::format("1,000 swapped iterations of {} floats: time against {}", length, name),
                         task,
                         {},
                         target::sense::at_most,
                         1.05});
    }
  }
  return targets;
}

}  // namespace yoke::bench
