// Must not compile, and must give a reason for each.
#include <yoke/yoke.hpp>

const auto again = [](int) { return false; };
const auto a = yoke::feedback(yoke::fold(0, std::plus()), again);
const auto b = yoke::feedback(yoke::farm(yoke::flat_map([](int x) { return std::vector{x}; })), again);
const auto c = yoke::hyb_farm(yoke::farm(yoke::window(2)).by_key(again));
const auto d = yoke::cluster(yoke::window(2));
