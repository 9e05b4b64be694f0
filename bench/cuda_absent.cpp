// Stands in for the data-parallel benchmarks in a build without CUDA, which their peers need.
#include "targets.hpp"

namespace yoke::bench {

std::vector<target> add_data_parallel() {
  return {{"data-parallel skeletons, against CUDA's libraries", "absent"}};
}

}  // namespace yoke::bench
