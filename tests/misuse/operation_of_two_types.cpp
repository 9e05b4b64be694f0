// Must not compile: partial counts would be taken for elements.
#include <yoke/yoke.hpp>

int main() {
  return yoke::reduce(yoke::vector<float>(9), 0, [](int count, float v) { return count + (v > 0 ? 1 : 0); });
}
