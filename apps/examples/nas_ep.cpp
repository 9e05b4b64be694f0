// NAS EP, for the class that is named: S, W, A, B or C.
#include "nas_ep.hpp"

#include <array>
#include <cmath>

#include "nas.hpp"

namespace {

struct ep_class {
  char name;
  int log_of_pairs;
  example::deviates published;
};

constexpr std::array classes{ep_class{'S', 24, {-3.247834652034740e+3, -6.958407078382297e+3}},
                             ep_class{'W', 25, {-2.863319731645753e+3, -6.320053679109499e+3}},
                             ep_class{'A', 28, {-4.295875165629892e+3, -1.580732573678431e+4}},
                             ep_class{'B', 30, {4.033815542441498e+4, -2.660669192809235e+4}},
                             ep_class{'C', 32, {4.764367927995374e+4, -8.084072988043731e+4}}};

}  // namespace

int main(int count, char** arguments) {
  return example::run_class(count, arguments, classes, [](const ep_class& problem) {
    const auto [x, y] = example::sum_of_deviates(std::uint64_t{1} << problem.log_of_pairs);
    std::cout << "the sum of (" << x << ", " << y << ")";
    return std::abs(x / problem.published.x - 1) < 1e-8 && std::abs(y / problem.published.y - 1) < 1e-8;
  });
}
