// NAS CG, for the class that is named: S, W, A, B or C.
#include "nas_cg.hpp"

int main(int count, char** arguments) {
  return example::run_class(count, arguments, example::cg_classes, [](const example::cg_class& problem) {
    const double zeta = example::zeta_of(problem);
    std::cout << "the zeta of " << zeta;
    return std::abs(zeta / problem.published_zeta - 1) < 1e-10;
  });
}
