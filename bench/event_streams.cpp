// Keyed farms and windows by time, in items a second, beside loops written for the job.
#include <algorithm>
#include <chrono>
#include <memory>
#include <numeric>
#include <random>
#include <unordered_map>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "contest.hpp"
#include "examples/ad_views.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using std::chrono::milliseconds;

trial with_digest(const std::function<std::uint64_t()>& work) {
  const auto digest = std::make_shared<std::uint64_t>();
  return {[=] { *digest = work(); },
          [=] { return 1.0 + static_cast<double>(*digest % (std::uint64_t{1} << 32)); }};
}

constexpr std::size_t ad_events = std::size_t{1} << 25;

struct ad_log {
  std::vector<std::uint32_t> campaign_of = example::random_campaigns();
  std::vector<example::ad_event> events = example::random_events(ad_events, 100);
};

std::size_t cell_of(milliseconds time, std::uint32_t campaign) {
  return static_cast<std::size_t>(time / example::window_size) * example::campaigns + campaign;
}

trial ad_views_with_yoke() {
  return with_digest([log = std::make_shared<ad_log>()] {
    std::uint64_t digest = 0;
    run(example::views_by_campaign(log->campaign_of), log->events,
        [&](const auto& window) { digest += window.value * (1 + cell_of(window.begin, window.key)); });
    return digest;
  });
}

// It knows the span of the times beforehand, and gives nothing until the end.
trial ad_views_by_hand() {
  return with_digest([log = std::make_shared<ad_log>()] {
    using table = std::vector<std::uint64_t>;
    tbb::enumerable_thread_specific<table> tables(cell_of(log->events.back().time, example::campaigns));
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, ad_events), [&](const tbb::blocked_range<std::size_t>& own) {
          table& views = tables.local();
          for (const example::ad_event& each : std::span(log->events).subspan(own.begin(), own.size()))
            views[cell_of(each.time, log->campaign_of[each.ad])] +=
                each.kind == example::action::view ? 1 : 0;
        });
    std::uint64_t digest = 0;
    for (const table& views : tables) {
      for (std::size_t cell = 0; cell < views.size(); ++cell) digest += views[cell] * (1 + cell);
    }
    return digest;
  });
}

struct keyed_reading {
  std::uint32_t key;
  std::uint32_t value;
  milliseconds time;
};

constexpr std::size_t reading_count = std::size_t{1} << 22;

// So many keys, and so many readings a millisecond.
std::shared_ptr<std::vector<keyed_reading>> random_readings(std::uint32_t keys, std::size_t rate) {
  std::mt19937 random(3);
  auto all = std::make_shared<std::vector<keyed_reading>>(reading_count);
  for (std::size_t i = 0; i < reading_count; ++i) {
    const auto bits = static_cast<std::uint32_t>(random());
    (*all)[i] = {bits % keys * 2654435761U, bits >> 8, milliseconds(i / rate)};
  }
  return all;
}

struct smoother {
  std::uint32_t operator()(const keyed_reading& next) { return level = (7 * level + next.value) / 8; }

  std::uint32_t level = 0;
};

trial pushed_into_a_keyed_farm() {
  return with_digest([all = random_readings(1000, 1)] {
    alignas(64) std::array<std::uint64_t, 8>
        digest{};  // on a cache line that the pushing thread does not use
    auto live = start<keyed_reading>(farm(smoother()).by_key(&keyed_reading::key),
                                     [&](std::uint32_t level) { digest[0] = 3 * digest[0] + level; });
    for (const keyed_reading& each : *all) live.push(each);
    live.finish();
    return digest[0];
  });
}

trial through_a_plain_table() {
  return with_digest([all = random_readings(1000, 1)] {
    std::uint64_t digest = 0;
    std::unordered_map<std::uint32_t, smoother> by_key;
    for (const keyed_reading& each : *all) digest = 3 * digest + by_key[each.key](each);
    return digest;
  });
}

// Each reading is in `steps` windows, so the answer is the same for any number of them.
trial sliding_sums(int steps, std::uint32_t keys, std::size_t a_step) {
  return with_digest([=, all = random_readings(keys, a_step * keys)] {
    const auto add = [](std::uint64_t sum, const keyed_reading& each) { return sum + each.value; };
    std::uint64_t total = 0;
    const auto sum_up = [&](const auto& windows) {
      const auto sink = [&](const auto& window) { total += window.value; };
      const auto sums = windows.fold(0, add, std::plus());
      keys == 1 ? run(sums, *all, sink) : run(sums.by_key(&keyed_reading::key), *all, sink);
    };
    steps == 1 ? sum_up(time_window(&keyed_reading::time, milliseconds(1)))
               : sum_up(time_window(&keyed_reading::time, milliseconds(steps), milliseconds(1)));
    return total / static_cast<std::uint64_t>(steps);
  });
}

}  // namespace

std::vector<target> add_event_streams() {
  using enum target::sense;
  constexpr double exactly = 1e-12;
  add_contest("events/ads", {{"yoke", "cpu", ad_views_with_yoke}, {"tbb", "cpu", ad_views_by_hand}}, exactly);
  add_contest("events/live",
              {{"yoke", "cpu", pushed_into_a_keyed_farm}, {"loop", "cpu", through_a_plain_table}}, exactly);
  std::vector<target> targets{{"the Yahoo query, against oneTBB with a table for each thread",
                               "events/ads/yoke",
                               {"events/ads/tbb"},
                               at_least,
                               0.5},
                              {"readings pushed into a live keyed farm, against a loop over a hash table",
                               "events/live/yoke",
                               {"events/live/loop"},
                               at_least,
                               0.3}};
  for (const auto& [name, keys, a_step] :
       {std::tuple{"one key, 100", 1U, 100U}, {"one key, 4", 1U, 4U}, {"100 keys, 10", 100U, 10U}}) {
    const std::string task = std::string("events/sliding/") + name;
    const auto with = [own_keys = keys, own_rate = a_step](int steps) {
      return [=] { return sliding_sums(steps, own_keys, own_rate); };
    };
    add_contest(task, {{"long", "cpu", with(100)}, {"short", "cpu", with(1)}}, exactly);
    targets.push_back({std::string("a sliding fold of 100 steps, against one: ") + name + " items a step",
                       task + "/long",
                       {task + "/short"},
                       at_least,
                       0.5});
  }
  return targets;
}

}  // namespace yoke::bench
