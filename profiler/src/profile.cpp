// Writing and reading a profile.
#include <algorithm>

#include <yoke/core/detail/clock.hpp>
#include <yoke/profiler/detail/part_timer.hpp>
#include <yoke/profiler/profile.hpp>

#include "timeline.hpp"

namespace yoke {

profile::account& profile::account_of(device where) {
  const auto at = std::ranges::lower_bound(accounts_, where, detail::is_listed_before, &account::where);
  if (at != accounts_.end() && at->where == where) return *at;
  return *accounts_.insert(at, {.where = where, .usage = {.name = where.name()}});
}

std::vector<device_usage> profile::devices() const {
  const std::scoped_lock lock(mutex_);
  std::vector<device_usage> all;
  double total = 0;
  for (const account& each : accounts_) {
    all.push_back(each.usage);
    all.back().seconds = each.busy.read(detail::seconds_now());
    total += static_cast<double>(each.usage.items);
  }
  for (device_usage& each : all) each.share = total > 0 ? static_cast<double>(each.items) / total : 0;
  return all;
}

std::uint64_t profile::items() const {
  std::uint64_t total = 0;
  for (const device_usage& each : devices()) total += each.items;
  return total;
}

std::optional<double> profile::ratio(std::string_view gpu) const {
  const std::vector<device_usage> all = devices();
  const auto host =
      std::ranges::find_if(all, [](const device_usage& d) { return d.name == "cpu" || d.name == "seq"; });
  const auto other = std::ranges::find(all, gpu, &device_usage::name);
  if (host == all.end() || other == all.end() || host->items == 0 || other->items == 0) return std::nullopt;
  return (host->worker_seconds / static_cast<double>(host->items)) /
         (other->seconds / static_cast<double>(other->items));
}

namespace detail {

part_timer::part_timer(profile* record, device where) : record_(record), where_(where) {
  if (record_ == nullptr) return;
  const std::scoped_lock lock(record_->mutex_);
  began_ = seconds_now();
  record_->account_of(where_).busy.begin(began_);
}

part_timer::~part_timer() {
  if (record_ == nullptr) return;
  const std::scoped_lock lock(record_->mutex_);
  const double now = seconds_now();
  profile::account& account = record_->account_of(where_);
  account.busy.end(now);
  if (items_ == 0) return;
  account.usage.items += items_;
  account.usage.parts += 1;
  account.usage.worker_seconds += now - began_;
}

}  // namespace detail
}  // namespace yoke
