// Every skeleton inside every other gives what a plain loop gives.
#include <tuple>

#include <yoke/yoke.hpp>

#include "support/any_stage.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke {
namespace {

using support::count_to;

// Each of these wraps a stage from int to int in one skeleton, and leaves its meaning as it was.
int same(int x) { return x; }
std::vector<int> three_of(int x) { return {x, x, x}; }
int agreed(const std::vector<int>& all) {
  return all.size() == 3 && all[0] == all[1] && all[1] == all[2] ? all[0] : -1;
}

constexpr auto in_pipe = [](const auto& inner) { return pipe(same, inner); };
constexpr auto in_farm = [](const auto& inner) { return farm(inner); };
constexpr auto in_small_farm = [](const auto& inner) { return farm(2, inner); };
constexpr auto in_cluster = [](const auto& inner) { return cluster(inner, three_of, agreed); };
constexpr auto in_feedback = [](const auto& inner) {
  return feedback(inner, [](int x) { return x % 4 != 0; });
};
constexpr auto in_hyb_farm = [](const auto& inner) { return hyb_farm(inner); };
constexpr auto in_hyb_cluster = [](const auto& inner) {
  return hyb_cluster(inner).split(three_of).join(agreed);
};
constexpr std::tuple wrappers{in_pipe,     in_farm,     in_small_farm, in_cluster,
                              in_feedback, in_hyb_farm, in_hyb_cluster};

using any_stage = support::any_stage<int, false, false>;

struct nesting {
  any_stage work;
  bool loops = false;
};

int next(int x) { return x + 1; }

std::vector<nesting> in_each_wrapper(const std::vector<nesting>& inners) {
  std::vector<nesting> all;
  const auto add_row = [&]<class Outer>(const Outer& outer) {
    for (const auto& [inner, loops] : inners)
      all.push_back({any_stage(outer(inner)), loops || std::same_as<const Outer, decltype(in_feedback)>});
  };
  std::apply([&](const auto&... outer) { (add_row(outer), ...); }, wrappers);
  return all;
}

void expect_all_pairs_work() {
  const std::vector<int> input = count_to(150);
  const std::vector<nesting> pairs = in_each_wrapper(in_each_wrapper({{any_stage(func(next))}}));
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    std::vector<int> expected = input;
    for (int& x : expected) x = pairs[i].loops ? (x / 4 + 1) * 4 : x + 1;
    for (const options& settings :
         {options{.threads = 1}, options{.threads = 2}, options{.threads = 4, .max_in_flight = 3}}) {
      EXPECT_EQ(run(pairs[i].work, input, settings), expected)
          << "wrapper " << i % 7 << " in wrapper " << i / 7 << ", " << settings.threads << " threads";
    }
  }
}

TEST(nesting, works_on_the_cores_alone) {
  const on scope("cpu");
  expect_all_pairs_work();
}

YOKE_ON_EVERY_DEVICE(nestings);

TEST_P(nestings, work_with_a_gpu_and_on_one_alone) {
  for (const std::string& words : {cpu_and_gpu(), gpu()}) {
    const on scope(words);
    expect_all_pairs_work();
  }
}

TEST_P(nestings, keep_an_inner_hybrid_on_the_outer_ones_worker) {
  const on scope(cpu_and_gpu());
  const auto inner = hyb_farm([](int) { return "cpu side on " + this_device().name(); },
                              [](int) { return "gpu side on " + this_device().name(); });
  EXPECT_THAT(run(hyb_farm(inner).workers(1, 1).round_robin(), count_to(2)),
              ::testing::ElementsAre("cpu side on cpu", "gpu side on " + gpu()));
}

}  // namespace
}  // namespace yoke
