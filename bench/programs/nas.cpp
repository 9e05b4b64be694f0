// The NAS benchmarks, with as many iterations as are asked for.
#include "examples/nas_cg.hpp"
#include "examples/nas_ep.hpp"
#include "examples/nas_mg.hpp"
#include "programs.hpp"

namespace yoke::bench {

double programs::nas_ep(std::size_t size, int /*rounds*/) { return example::sum_of_deviates(size).x; }

double programs::nas_cg(std::size_t size, int rounds) {
  example::cg_class problem = example::cg_classes.at(size);
  problem.iterations = rounds;
  return example::zeta_of(problem);
}

double programs::nas_mg(std::size_t size, int rounds) {
  example::mg_class problem = std::to_array(example::mg_classes).at(size);
  problem.cycles = rounds;
  const std::size_t n = problem.side;
  return example::multigrid(problem).solve(example::cube(n, n, n, example::charges(n)));
}

}  // namespace yoke::bench
