// Must not compile: a result's type would depend on where its item ran.
#include <yoke/yoke.hpp>

int main() {
  yoke::run(yoke::hyb_farm([](int x) { return x; }, [](int x) { return x * 0.5; }), std::vector{1});
}
