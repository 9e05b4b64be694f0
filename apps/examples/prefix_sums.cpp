// Prefix sums of a vector that is cut into a block for each device. Try YOKE_DEVICES=opencl:0,opencl:1.
#include <numeric>

#include <yoke/yoke.hpp>

#include "compare.hpp"

int main() {
  auto plain = example::random_values<int>(1'000'000, 0, 100);

  yoke::vector<int> sums(plain);
  sums.distribute(yoke::distribution::block());
  sums = yoke::inclusive_scan(sums, yoke::plus);

  std::inclusive_scan(plain.begin(), plain.end(), plain.begin());
  return example::compare("the scan", sums.read(), plain, 0);
}
