// A swapped shader against the same loop written in OpenGL, as `programs/shader_swap.cpp` measures it.
#include <filesystem>

#include <fmt/format.h>

#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {

std::vector<target> add_shader_swaps() {
  const std::string program = "yoke_bench_shader";
  std::vector<target> targets;
  for (const bool is_card : {false, true}) {
    const std::string placement = is_card ? first_gpu(backend::cuda) : "cpu";
    const std::string_view name = is_card ? "a card" : "llvmpipe";
    for (const std::size_t side : {std::size_t{32}, std::size_t{is_card ? 1024U : 256U}}) {
      const std::string task = fmt::format("shader/{}/{}", is_card ? "card" : name, side);
      if (!placement.empty() && std::filesystem::exists(support::beside_this_program(program))) {
        add_measurement(task, [=] {
          return std::stod(
              output_of(support::process({program, std::to_string(side)}, {"YOKE_DEVICES=" + placement})));
        });
      }
      targets.push_back(
          {fmt::format("a swapped shader of {0} by {0} texels on {1}: speed against OpenGL", side, name),
           task,
           {},
           target::sense::at_least,
           0.95});
    }
  }
  return targets;
}

}  // namespace yoke::bench
