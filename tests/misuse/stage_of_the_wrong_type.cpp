// Must not compile: the second stage cannot take a string.
#include <yoke/yoke.hpp>

int main() {
  yoke::run(yoke::pipe([](int x) { return std::to_string(x); }, [](int x) { return x; }), std::vector{1});
}
