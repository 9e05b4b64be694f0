// The Yahoo streaming benchmark's query, on a million made-up events.
#include "ad_views.hpp"

#include "compare.hpp"

int main() {
  using namespace example;
  const std::vector<std::uint32_t> campaign_of = random_campaigns();
  const std::vector<ad_event> events = random_events(1'000'000, 10);
  const auto cell = [](milliseconds time, std::uint32_t campaign) {
    return static_cast<std::size_t>(time / window_size) * campaigns + campaign;
  };

  std::vector<std::uint64_t> views(cell(events.back().time, campaigns));
  yoke::run(views_by_campaign(campaign_of), events,
            [&](const auto& window) { views.at(cell(window.begin, window.key)) = window.value; });

  std::vector<std::uint64_t> plain(views.size());
  for (const ad_event& each : events) {
    if (each.kind == action::view) ++plain.at(cell(each.time, campaign_of[each.ad]));
  }
  return compare("each window's count of views", views, plain, 0);
}
