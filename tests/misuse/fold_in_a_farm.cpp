// Must not compile: each worker would add up whichever items it got.
#include <yoke/yoke.hpp>

int main() {
  yoke::run(yoke::farm(yoke::pipe(yoke::window(2), yoke::fold(0, [](int n, auto) { return n + 1; }))),
            std::vector{1});
}
