// Stands in for the benchmarks whose peers need CUDA, in a build without it.
#include "peers/algorithms.hpp"
#include "peers/arrays.hpp"
#include "peers/maths.hpp"
#include "targets.hpp"

namespace yoke::bench {

std::vector<target> add_gpu_passes() {
  return {{"data-parallel skeletons, against CUDA's libraries", "absent"}};
}
peers::algorithm_peers peers::algorithms_on_cuda() { return {}; }
peers::array_peers peers::arrays_on_cuda() { return {}; }
peers::maths_peers peers::maths_on_cuda() { return {}; }
peers::shape_peers peers::shapes_on_cuda() { return {}; }
std::vector<target> add_simulations() { return {{"simulations, against hand-written CUDA", "absent"}}; }
std::vector<target> add_video() {
  return {{"frames through two hybrid stages, against CUDA by hand", "absent"}};
}

}  // namespace yoke::bench
