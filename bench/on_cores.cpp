// Data-parallel skeletons on the cores, with no `-march`, beside OpenMP and oneTBB.
#include <fmt/format.h>

#include "peers/cores.hpp"
#include "targets.hpp"
#include "workload.hpp"

namespace yoke::bench {

std::vector<target> add_cpu_passes() {
  std::vector<target> targets;
  for (const int power : {16, 26}) {
    const std::size_t side = std::size_t{1} << (power / 2);
    const workload_size size{side * side, side, side};
    const auto add = [&](const std::string& what, auto work, const std::vector<peers::named>& others,
                         const std::string& against, double bound) {
      const std::string task = fmt::format("cores/{}/2^{}", what, power);
      std::vector contenders{ours("yoke", "cpu", size, work)};
      target wanted{fmt::format("{} of 2^{} on the cores, against {}", what, power, against),
                    task + "/yoke",
                    {},
                    target::sense::at_least,
                    bound};
      for (const auto& [name, other] : others) {
        contenders.push_back(peer(name, "cpu", size, other));
        wanted.against.push_back(fmt::format("{}/{}", task, name));
      }
      add_contest(task, contenders, 1e-2);  // the peers' long sums of floats drift
      targets.push_back(wanted);
    };
    const std::string both = "OpenMP and oneTBB";
    add("saxpy", saxpy_with_yoke, peers::saxpy_on_cores(), both, 0.95);
    add("sum", sum_with_yoke, peers::sum_on_cores(), both, 0.95);
    add("dot", dot_with_yoke, peers::dot_on_cores(), both, 0.95);
    add("scan", scan_with_yoke, peers::scan_on_cores(), both, 0.95);
    add("Sobel", sobel_with_yoke, {{"openmp", peers::sobel_on_cores}}, "OpenMP", 0.9);
  }
  return targets;
}

}  // namespace yoke::bench
