// An ordered farm between a serial source and a serial sink, in items a second, beside
// tbb::parallel_pipeline.
#include <algorithm>
#include <numeric>
#include <ranges>
#include <stdexcept>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <yoke/yoke.hpp>

#include "targets.hpp"

namespace yoke::bench {
namespace {

using word = std::uint64_t;

// Steps of a congruential generator. Any number of them is also one step, by which results are checked.
struct stride {
  word factor = 6364136223846793005;
  word addend = 1;

  [[nodiscard]] word repeated(word x, word times) const {
    for (; times != 0; --times) x = x * factor + addend;
    return x;
  }

  [[nodiscard]] stride times(word count) const {
    return {repeated(1, count) - repeated(0, count), repeated(0, count)};
  }
};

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

word item_at(word index) { return (index * 0x9E3779B97F4A7C15 ^ index << 17) * 0xBF58476D1CE4E5B9; }
word digested(word digest, word result) { return 3 * digest + result; }

// One item in a hundred takes `rare` steps.
struct item_work {
  word usual = 0;
  word rare = 0;

  [[nodiscard]] static bool is_rare(word item) { return item < UINT64_MAX / 100; }
  word operator()(word item) const { return stride().repeated(item, is_rare(item) ? rare : usual); }

  [[nodiscard]] word digest_of(word items) const {
    const std::array whole{stride().times(usual), stride().times(rare)};
    word digest = 0;
    for (word i = 0; i < items; ++i)
      digest = digested(digest, whole.at(is_rare(item_at(i)) ? 1 : 0).repeated(item_at(i), 1));
    return digest;
  }
};

word with_yoke(item_work work, word items, std::size_t threads) {
  word digest = 0;
  run(farm(work), std::views::iota(word{0}, items) | std::views::transform([](word i) { return item_at(i); }),
      [&](word result) { digest = digested(digest, result); }, {.threads = threads});
  return digest;
}

template <class Message>
void through_pipeline(std::size_t threads, std::size_t tokens, const auto& source, const auto& middle,
                      const auto& sink) {
  using enum tbb::filter_mode;
  tbb::task_arena(static_cast<int>(threads)).execute([&] {
    tbb::parallel_pipeline(tokens, tbb::make_filter<void, Message>(serial_in_order, source) &
                                       tbb::make_filter<Message, Message>(parallel, middle) &
                                       tbb::make_filter<Message, void>(serial_in_order, sink));
  });
}

word by_item(item_work work, word items, std::size_t threads, std::size_t tokens) {
  word digest = 0;
  word next = 0;
  const auto source = [&](tbb::flow_control& control) {
    if (next == items) control.stop();
    return item_at(next++);
  };
  through_pipeline<word>(threads, tokens, source, work,
                         [&](word result) { digest = digested(digest, result); });
  return digest;
}

word by_batch(item_work work, word items, std::size_t threads, std::size_t tokens, word size) {
  using batch = std::vector<word>;
  word digest = 0;
  word next = 0;
  const auto source = [&](tbb::flow_control& control) {
    batch made(std::min(size, items - next));
    std::ranges::generate(made,
                          [i = std::exchange(next, next + made.size())]() mutable { return item_at(i++); });
    if (made.empty()) control.stop();
    return made;
  };
  const auto middle = [work](batch own) {
    std::ranges::transform(own, own.begin(), work);
    return own;
  };
  through_pipeline<batch>(threads, tokens, source, middle, [&](const batch& own) {
    digest = std::accumulate(own.begin(), own.end(), digest, digested);
  });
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

void add_grain(const grain& own, std::size_t threads, std::vector<target>& targets) {
  using enum target::sense;
  const std::string task = fmt::format("farm/{}/{}", own.name, threads);
  const std::string label = fmt::format("a farm of {} on {} cores, against ", own.name, threads);
  targets.push_back({label + "parallel_pipeline",
                     task + "/yoke",
                     {task + "/tbb"},
                     at_least,
                     threads == 2 ? own.bound_on_2 : own.bound_on_16});
  if (own.usual != 0)
    targets.push_back({label + "it batched by hand", task + "/yoke", {task + "/batched"}, at_least, 0.9});
  if (threads > detail::core_count()) return;

  add_best_of(task + "/yoke", own.usual, own.rare, [=](item_work work) {
    return std::vector<way>{[=](word items) { return with_yoke(work, items, threads); }};
  });
  add_best_of(task + "/tbb", own.usual, own.rare, [=](item_work work) {
    std::vector<way> all;
    for (const std::size_t tokens : {std::size_t{1}, threads, 4 * threads, 32 * threads, 256 * threads})
      all.emplace_back([=](word items) { return by_item(work, items, threads, tokens); });
    return all;
  });
  if (own.usual == 0) return;
  add_best_of(task + "/batched", own.usual, own.rare, [=](item_work work) {
    std::vector<way> all;
    for (const double seconds : {20e-6, 100e-6, 500e-6}) {
      const auto size = static_cast<word>(std::max(1.0, seconds / (0.99 * own.usual + 0.01 * own.rare)));
      for (const std::size_t tokens : {4 * threads, 64 * threads})
        all.emplace_back([=](word items) { return by_batch(work, items, threads, tokens, size); });
    }
    return all;
  });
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
