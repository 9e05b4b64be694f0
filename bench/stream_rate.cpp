// An ordered farm between a serial source and a serial sink, in items a second, beside the pipelines
// of oneTBB and Taskflow.
#include <algorithm>
#include <array>
#include <ranges>
#include <stdexcept>

#include <fmt/format.h>

#include <yoke/yoke.hpp>

#include "peers/pipelines.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

word steps_in(double seconds) {
  static const double a_second = [] {
    constexpr word steps = 10'000'000;
    double least = 1;
    for (int i = 0; i < 5; ++i)
      least = std::min(least, seconds_of([&] {
                         benchmark::DoNotOptimize(stride().repeated(static_cast<word>(i), steps));
                       }));
    return steps / least;
  }();
  return static_cast<word>(seconds * a_second);
}

word with_yoke(item_work work, word items, std::size_t threads) {
  word digest = 0;
  run(farm(work), std::views::iota(word{0}, items) | std::views::transform([](word i) { return item_at(i); }),
      [&](word result) { digest = digested(digest, result); }, {.threads = threads});
  return digest;
}

using way = std::function<word(word)>;

// Over a run of about that long, whose length is found by shorter ones.
double rate_of(const way& stream, item_work work, double seconds, double guess) {
  for (;;) {
    const auto items = static_cast<word>(guess * seconds) + 1;
    word digest = 0;
    const double taken = seconds_of([&] { digest = stream(items); });
    if (digest != work.digest_of(items)) throw std::runtime_error("a stream gave wrong results\n");
    guess = static_cast<double>(items) / taken;
    if (taken > seconds / 2) return guess;
  }
}

// The ways are compared once, in short runs, and the best is then measured as Yoke is.
void add_best_of(const std::string& name, double usual, double rare,
                 const std::function<std::vector<way>(item_work)>& ways_for) {
  add_measurement(name, [=, best = way(), rate = 0.0]() mutable {
    const on scope("cpu");
    const item_work work{steps_in(usual), steps_in(rare)};
    for (const way& each : best ? std::vector<way>() : ways_for(work)) {
      if (const double own = rate_of(each, work, 0.04, 1000); own > rate)
        std::tie(best, rate) = std::pair(each, own);
    }
    return rate_of(best, work, 0.25, rate);
  });
}

struct grain {
  const char* name;
  double usual;
  double rare;
  double bound_on_2;
  double bound_on_16;
};

std::vector<pipeline_shape> shapes_by_item(std::size_t threads) {
  std::vector<pipeline_shape> all;
  for (const std::size_t tokens : {std::size_t{1}, threads, 4 * threads, 32 * threads, 256 * threads})
    all.push_back({threads, tokens});
  return all;
}

std::vector<pipeline_shape> shapes_by_batch(const grain& own, std::size_t threads) {
  std::vector<pipeline_shape> all;
  for (const double seconds : {20e-6, 100e-6, 500e-6}) {
    const auto size = static_cast<word>(std::max(1.0, seconds / (0.99 * own.usual + 0.01 * own.rare)));
    for (const std::size_t tokens : {4 * threads, 64 * threads}) all.push_back({threads, tokens, size});
  }
  return all;
}

void add_grain(const grain& own, std::size_t threads, std::vector<target>& targets) {
  const std::string task = fmt::format("farm/{}/{}/", own.name, threads);
  const bool has_the_cores = threads <= detail::core_count();
  if (has_the_cores) {
    add_best_of(task + "yoke", own.usual, own.rare, [=](item_work work) {
      return std::vector<way>{[=](word items) { return with_yoke(work, items, threads); }};
    });
  }
  const auto add_peer = [&](const std::string& name, pipeline stream,
                            const std::vector<pipeline_shape>& shapes, double bound) {
    targets.push_back({fmt::format("a farm of {} on {} cores, against {}", own.name, threads, name),
                       task + "yoke",
                       {task + name},
                       target::sense::at_least,
                       bound});
    if (!has_the_cores || stream == nullptr) return;
    add_best_of(task + name, own.usual, own.rare, [=](item_work work) {
      std::vector<way> all;
      all.reserve(shapes.size());
      for (const pipeline_shape& each : shapes)
        all.emplace_back([=](word items) { return stream(work, items, each); });
      return all;
    });
  };
  for (const auto& [name, peer] :
       {std::pair{"oneTBB", onetbb_pipelines()}, {"Taskflow", taskflow_pipelines()}}) {
    add_peer(name, peer.by_item, shapes_by_item(threads), threads == 2 ? own.bound_on_2 : own.bound_on_16);
    if (own.usual != 0)
      add_peer(name + std::string(" batched by hand"), peer.by_batch, shapes_by_batch(own, threads), 0.9);
  }
}

}  // namespace

std::vector<target> add_stream_rates() {
  constexpr std::array grains{grain{"no work", 0, 0, 10, 10}, grain{"100 ns", 1e-7, 1e-7, 1.6, 8},
                              grain{"1 us", 1e-6, 1e-6, 1.1, 8}, grain{"100 us", 1e-4, 1e-4, 0.95, 0.95},
                              grain{"a mixture", 1e-6, 1e-3, 0.95, 0.95}};
  std::vector<target> targets;
  for (const std::size_t threads : {2U, 16U}) {
    for (const grain& each : grains) add_grain(each, threads, targets);
  }
  return targets;
}

}  // namespace yoke::bench
