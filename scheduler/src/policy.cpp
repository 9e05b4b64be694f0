// The policy and its constants. docs/architecture.md gives the reasoning as a whole.
#include <algorithm>
#include <limits>
#include <vector>

#include <yoke/scheduler/detail/policy.hpp>

namespace yoke::detail {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

constexpr double growth = 4;                   // a part against the largest before it
constexpr double share_of_time_left = 0.25;    // so that a wrong prediction can still be made up for
constexpr double share_of_time_spent = 0.125;  // so that a young model risks little
constexpr double launches_a_part = 4;          // so that launching is a small part of a GPU's time
constexpr double shortest_part = 50e-6;        // seconds: much less, and taking parts is the work
constexpr double longest_part = 0.1;           // seconds: a stop is noticed between parts
constexpr double retry_after_items = 32;  // an idle station tries again, at a cost of 1 part in this many
constexpr double first_look = 0.01;       // seconds: before this, tiny parts hide the cores' rate
constexpr double settling = 0.04;   // seconds: about this much is lost to waking threads and cold caches
constexpr double saturated = 1.25;  // a chunk's time for an item, against the best of any chunk

// The mean time until a seat of the station is free.
double wait_for(const station_load& station, double now) {
  const double owed = station.busy_until_sum - static_cast<double>(station.busy) * now;
  return std::max(0.0, owed) / static_cast<double>(station.seats);
}

// The time that the measured stations, but for `left_out`, need for the backlog if they finish together.
double time_to_drain(std::span<const station_load> stations, const station_load* left_out,
                     std::uint64_t backlog, double now) {
  double time = never;
  // Each pass drops the stations that could not even begin within the time that the pass before found.
  for (std::size_t pass = 0; pass < stations.size(); ++pass) {
    double rate = 0;
    auto items = static_cast<double>(backlog);
    for (const station_load& station : stations) {
      if (&station == left_out || !station.model.is_known()) continue;
      const double begins = wait_for(station, now) + station.model.latency();
      if (begins >= time) continue;
      const double own_rate = static_cast<double>(station.seats) / station.model.per_item();
      rate += own_rate;
      items += own_rate * begins;
    }
    if (rate > 0) time = items / rate;
  }
  return time;
}

// Whether the other stations would be through the whole backlog before `self` had done one item.
bool others_finish_first(std::span<const station_load> stations, const station_load& self,
                         std::uint64_t backlog, double now) {
  double first_item = never;  // items are whole, so no backlog is done sooner than this
  for (const station_load& other : stations) {
    if (&other == &self || !other.model.is_known()) continue;
    first_item = std::min(first_item, wait_for(other, now) + other.model.predict(1));
  }
  return std::max(first_item, time_to_drain(stations, &self, backlog, now)) < self.model.predict(1);
}

// A station is left an item before those with a lower claim get it, however slow it seems. So every device
// takes part and is measured, and one bad timing does not keep it idle for good.
enum class claim : std::uint8_t { none, needs_measuring, untried };

claim claim_of(const station_load& station, double now) {
  if (!station.has_had_a_part) return claim::untried;
  if (station.busy != 0) return claim::none;
  const bool is_current =
      station.model.is_known() && now - station.last_finished <= retry_after_items * station.model.predict(1);
  return is_current ? claim::none : claim::needs_measuring;
}

double part_duration(const station_load& self, double time_left, double time_spent) {
  double duration =
      std::min({time_left * share_of_time_left, time_spent * share_of_time_spent, longest_part});
  if (self.is_gpu) duration = std::max(duration, launches_a_part * self.model.quickest());
  return std::max(std::min(duration, time_left), shortest_part);
}

}  // namespace

std::uint64_t next_part_size(std::span<const station_load> stations, std::size_t self, std::uint64_t backlog,
                             double now) {
  const station_load& own = stations[self];
  const claim own_claim = claim_of(own, now);
  const auto reserved = static_cast<std::uint64_t>(std::ranges::count_if(
      stations, [&](const station_load& other) { return claim_of(other, now) > own_claim; }));
  if (backlog <= reserved) return 0;
  if (!own.model.is_known()) return 1;
  if (others_finish_first(stations, own, backlog, now)) return own_claim == claim::none ? 0 : 1;

  const double duration = part_duration(own, time_to_drain(stations, nullptr, backlog, now), now);
  const double fits = std::min((duration - own.model.latency()) / own.model.per_item(),
                               growth * static_cast<double>(own.model.largest_part()));
  const std::uint64_t available = backlog - reserved;
  return fits >= static_cast<double>(available) ? available : static_cast<std::uint64_t>(std::max(fits, 1.0));
}

bool gpu_is_worth_starting(const cpu_progress& progress, double startup_seconds) {
  // Where the future is unknown, work is expected to go on for as long again as it has so far.
  if (progress.earlier_seconds >= startup_seconds) return true;
  if (progress.done == 0) return progress.seconds >= startup_seconds;
  if (progress.seconds < first_look) return false;
  const double seconds_an_item = progress.seconds / static_cast<double>(progress.done);
  const double doubt = 1 + settling / progress.seconds;
  return seconds_an_item * static_cast<double>(progress.backlog) >= doubt * startup_seconds;
}

cut_rule measure_cut_rule(std::uint64_t largest, function_ref<double(std::uint64_t)> time_on_core,
                          function_ref<double(std::uint64_t)> time_on_gpu) {
  // Each time is the better of two, since the first pays for compiling, allocating and cold caches.
  const auto an_item = [](function_ref<double(std::uint64_t)> timer, std::uint64_t chunk) {
    return std::min(timer(chunk), timer(chunk)) / static_cast<double>(chunk);
  };
  std::vector<double> by_doubling{an_item(time_on_gpu, 1)};
  for (std::uint64_t half = 1; half <= largest / 2; half *= 2)
    by_doubling.push_back(an_item(time_on_gpu, 2 * half));

  const double good_enough = saturated * std::ranges::min(by_doubling);
  const auto chosen = std::ranges::find_if(by_doubling, [&](double time) { return time <= good_enough; });
  const std::uint64_t chunk = std::uint64_t{1} << (chosen - by_doubling.begin());
  return {.chunk = chunk, .ratio = an_item(time_on_core, chunk) / *chosen};
}

}  // namespace yoke::detail
