// Windows by time for many keys, as flow graph stages.
//
// Any thread reads a batch's times and sorts its items by partition. The watermark then passes from batch to
// batch in one step each, partitions keep the windows of their keys, and a last stage puts in order what they
// closed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/windows/worker.hpp>

namespace yoke::detail {

template <class In, class Settings>
class partitioned_windows : immovable {
  using rules = window_rules<In, Settings>;
  using result = typename rules::result;

  struct timed_item {
    timed_item(In&& given, std::int64_t own_time, std::int64_t before, std::size_t at)
        : item(std::move(given)), time(own_time), watermark(before), index(at) {}

    In item;
    std::int64_t time;
    std::int64_t watermark;  // by the batch's earlier items alone
    std::size_t index;
  };

  // What a worker would have done at the item with that index: a window, a late item or a failure.
  struct event {
    std::size_t index = 0;
    closing order{INT64_MIN};
    std::optional<result> window{};
    timed_item* late = nullptr;
    std::exception_ptr failure{};
  };

  struct alignas(64) lane {
    std::vector<timed_item> items;
    std::vector<event> events;
  };

  struct timed_batch {
    [[nodiscard]] std::int64_t watermark_after() const {
      return advances.empty() ? watermark : std::max(watermark, advances.back().first);
    }

    [[nodiscard]] std::size_t bytes() const noexcept {
      std::size_t all = 0;
      for (const lane& each : lanes)
        all += each.items.size() * sizeof(timed_item) + each.events.size() * sizeof(event);
      return all;
    }

    std::vector<lane> lanes;
    std::vector<std::pair<std::int64_t, std::size_t>> advances{};  // of the watermark, with each one's index
    std::size_t size = 0;                                          // before any item that threw
    std::exception_ptr failure{};
    std::int64_t watermark = no_watermark;  // before the batch
    std::uint64_t first_arrival = 0;
  };

  struct alignas(64) partition {
    explicit partition(const typename rules::keeper& original) : open(original) {}

    typename rules::table open;
  };

 public:
  partitioned_windows(const Settings& given, stage_policy watch, std::size_t count)
      : rules_(given, std::move(watch)) {
    while (partitions_.size() < count) partitions_.emplace_back(rules_.original);
  }

  void read_times(parcel& batch) const {
    timed_batch made{std::vector<lane>(partitions_.size())};
    const auto items = batch.begin_of<In>();
    const std::size_t size = batch.size_of<In>();
    if (size >= partitions_.size()) {
      for (lane& each : made.lanes) each.items.reserve(size / partitions_.size() * 3 / 2);
    }
    std::int64_t watermark = no_watermark;
    std::size_t i = 0;
    try {
      for (; i < size; ++i) {
        In item = parcel::take<In>(items, i);
        const std::int64_t time = rules_.time_of(item, [&] { return batch.origin_of(i).position; });
        if (time == no_watermark) continue;
        made.lanes[partition_of(item)].items.emplace_back(std::move(item), time, watermark, i);
        if (const std::int64_t after = rules_.shape.watermark_after(time, watermark); after != watermark)
          made.advances.emplace_back(watermark = after, i);
      }
    } catch (...) {
      made.failure = std::current_exception();
    }
    made.size = i;
    batch.items = payload::of(std::move(made));
  }

  std::vector<std::size_t> deal(parcel& batch) {
    auto& own = batch.items.as<timed_batch>();
    own.first_arrival = std::exchange(arrivals_, arrivals_ + own.size);
    own.watermark = watermark_;
    watermark_ = own.watermark_after();
    const bool may_close = batch.is_end || rules_.original.may_close(own.watermark, watermark_);
    std::vector<std::size_t> used;
    for (std::size_t i = 0; i < own.lanes.size(); ++i) {
      if (may_close || !own.lanes[i].items.empty()) used.push_back(i);
    }
    return used;
  }

  void work(const parcel& batch, std::size_t number) {
    auto& own = batch.items.as<timed_batch>();
    auto& [items, events] = own.lanes[number];
    typename rules::table& open = partitions_[number].open;
    const std::stop_token& stop = current_context().stop;
    for (timed_item& each : items) {
      const stamp at = stamp_of(batch, each);
      if (open.may_have_due(at.watermark) && !close_until(at.watermark, batch, number)) return;
      try {
        throw_if_stopped(stop);
        if (!rules_.add(open, each.item, at)) events.push_back({.index = each.index, .late = &each});
      } catch (...) {
        return events.push_back({.index = each.index, .failure = std::current_exception()});
      }
    }
    close_until(batch.is_end && !own.failure ? last_watermark : own.watermark_after(), batch, number);
  }

  void gather(parcel& batch) {
    auto& own = batch.items.as<timed_batch>();
    std::vector<result> results;
    std::vector<origin> origins;
    std::exception_ptr failure = own.failure;
    try {
      for (event* const next : in_order(own)) {
        if (next->failure) std::rethrow_exception(next->failure);
        if (next->late != nullptr) rules_.hand_over_late(next->late->item, stamp_of(batch, *next->late));
        if (!next->window) continue;
        origins.push_back({position_at(batch, next->index), results.size()});
        results.push_back(*std::move(next->window));
      }
    } catch (...) {
      failure = std::current_exception();
    }
    batch.note_bytes(own.bytes() + batch.limits.weigh.of(results));
    batch.items = payload::of(std::move(results));
    batch.origins = std::move(origins);
    batch.ranks = {0, SIZE_MAX};
    batch.failed_rank = SIZE_MAX;
    if (failure) batch.fail_at_end(failure);
  }

 private:
  [[nodiscard]] std::size_t partition_of(const In& item) const {
    const std::uint64_t mixed = key_hash()(tags<In>::key_of(item)) * 0x9E3779B97F4A7C15;
    return static_cast<std::size_t>((mixed >> 32) * partitions_.size() >> 32);
  }

  static std::uint64_t position_at(const parcel& batch, std::size_t index) {
    return index == SIZE_MAX ? batch.first : batch.origin_of(index).position;
  }

  static stamp stamp_of(const parcel& batch, const timed_item& each) {
    const auto& own = batch.items.as<timed_batch>();
    return {each.time, std::max(each.watermark, own.watermark), own.first_arrival + each.index,
            batch.origin_of(each.index).position};
  }

  // Returns false after a failure.
  bool close_until(std::int64_t watermark, const parcel& batch, std::size_t number) {
    auto& own = batch.items.as<timed_batch>();
    typename rules::table& open = partitions_[number].open;
    while (const std::optional<closing> due = open.next_due(watermark)) {
      const auto cause =
          std::ranges::lower_bound(own.advances, due->end, {}, [](auto each) { return each.first; });
      event& made = own.lanes[number].events.emplace_back(
          event{cause != own.advances.end() ? cause->second : SIZE_MAX, *due});
      try {
        detail::move_into(made.window, rules::close(open, *due, position_at(batch, made.index)));
      } catch (...) {
        made.failure = std::current_exception();
        return false;
      }
    }
    return true;
  }

  // Each lane's are in order already, so neighbouring runs are merged.
  static std::vector<event*> in_order(timed_batch& own) {
    std::vector<event*> all;
    std::vector<std::ptrdiff_t> ends{0};
    for (lane& each : own.lanes) {
      for (event& one : each.events) all.push_back(&one);
      ends.push_back(std::ssize(all));
    }
    std::vector<event*> merged(all.size());
    const auto end_of = [&](std::size_t run) { return all.begin() + ends[std::min(run, own.lanes.size())]; };
    const auto is_before = [](const event* a, const event* b) {
      return std::tie(a->index, a->order) < std::tie(b->index, b->order);
    };
    for (std::size_t width = 1; width < own.lanes.size(); width *= 2, all.swap(merged)) {
      for (std::size_t run = 0; run < own.lanes.size(); run += 2 * width) {
        std::merge(end_of(run), end_of(run + width), end_of(run + width), end_of(run + 2 * width),
                   merged.begin() + ends[run], is_before);
      }
    }
    return all;
  }

  rules rules_;
  std::deque<partition> partitions_;
  std::int64_t watermark_ = no_watermark;
  std::uint64_t arrivals_ = 0;
};

template <class In, class Settings>
void add_partitioned_windows(graph& stages, const Settings& given, const stage_policy& watch,
                             std::size_t count) {
  const auto own = std::make_shared<partitioned_windows<In, Settings>>(given, watch, count);
  stages.add_step([own](parcel& batch) { own->read_times(batch); });
  stages.add_partitions(watch.label(detail::name_of(Settings::kind)),
                        {count, [own](parcel& batch) { return own->deal(batch); },
                         [own](const parcel& batch, std::size_t number) {
                           own->work(batch, number);
                           return std::size_t{0};
                         },
                         nullptr});
  stages.add_serial_step([own](parcel& batch) { own->gather(batch); });
}

}  // namespace yoke::detail
