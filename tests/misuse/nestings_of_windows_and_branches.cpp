#include <chrono>

#include <yoke/yoke.hpp>

struct summing {
  int operator()(int x) { return sum += x; }
  int at_end() const { return sum; }
  int sum = 0;
};

void f() {
  const auto time_of = [](int x) { return std::chrono::seconds(x); };
  yoke::run(yoke::farm(yoke::time_window(time_of, std::chrono::seconds(1))), std::array{1});
  yoke::run(yoke::farm(summing()), std::array{1});
  yoke::run(yoke::broadcast(yoke::window(2), std::identity()), std::array{1});
  yoke::run(yoke::route(std::identity(), std::identity(), [](int) { return 0.5; }), std::array{1});
}
