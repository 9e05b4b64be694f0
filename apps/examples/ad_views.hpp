// The Yahoo streaming benchmark's query: each campaign's views in windows of ten seconds. The benchmarks time
// it too.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <yoke/yoke.hpp>

namespace example {

using std::chrono::milliseconds;

constexpr std::uint32_t campaigns = 100;
constexpr std::uint32_t ads = 10 * campaigns;
constexpr milliseconds window_size(10'000);

enum class action : std::uint8_t { view, click, purchase };

struct ad_event {
  std::array<std::uint64_t, 2> user;
  std::array<std::uint64_t, 2> page;
  std::uint64_t ad;
  milliseconds time;
  std::uint32_t address;
  std::uint8_t ad_type;
  action kind;
};

struct ad_view {
  std::uint32_t campaign;
  milliseconds time;
};

inline auto views_by_campaign(std::span<const std::uint32_t> campaign_of) {
  const auto is_view = [](const ad_event& each) { return each.kind == action::view; };
  const auto join = [=](const ad_event& each) { return ad_view{campaign_of[each.ad], each.time}; };
  const auto count = [](std::uint64_t views, const ad_view& /*each*/) { return views + 1; };
  return yoke::pipe(yoke::farm(yoke::pipe(yoke::filter(is_view), join)),
                    yoke::time_window(&ad_view::time, window_size).fold(0, count).by_key(&ad_view::campaign));
}

inline std::vector<std::uint32_t> random_campaigns() {
  std::vector<std::uint32_t> campaign_of(ads);
  for (std::uint32_t ad = 0; ad < ads; ++ad) campaign_of[ad] = ad % campaigns;
  std::ranges::shuffle(campaign_of, std::mt19937(1));
  return campaign_of;
}

inline std::vector<ad_event> random_events(std::size_t count, std::size_t a_millisecond) {
  std::mt19937_64 random(2);
  std::vector<ad_event> events(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random();
    events[i] = {{bits, i},
                 {i, bits},
                 bits % ads,
                 milliseconds(i / a_millisecond),
                 static_cast<std::uint32_t>(bits),
                 static_cast<std::uint8_t>((bits >> 32) % 5),
                 static_cast<action>((bits >> 40) % 3)};
  }
  return events;
}

}  // namespace example
