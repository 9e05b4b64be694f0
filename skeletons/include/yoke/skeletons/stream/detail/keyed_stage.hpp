// A keyed farm as a flow graph stage: one thread looks up the keys, and partitions run their workers.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/keyed.hpp>
#include <yoke/skeletons/stream/detail/slice.hpp>
#include <yoke/skeletons/stream/detail/transform.hpp>

namespace yoke::detail {

/// The workers must give at most one result an item.
template <class In, class Keyed>
class keyed_stage : immovable {
  using result = typename Keyed::result;

  static constexpr std::uint32_t no_partition = UINT32_MAX;

  struct task {
    task(std::size_t at, typename Keyed::own_worker* of_key) noexcept : index(at), own(of_key) {}

    std::size_t index;
    typename Keyed::own_worker* own;
  };

  // One partition's part of a batch.
  struct alignas(64) lane {
    [[nodiscard]] std::size_t tasks_before(std::size_t index) const {
      return static_cast<std::size_t>(std::ranges::lower_bound(tasks, index, {}, &task::index) -
                                      tasks.begin());
    }

    std::vector<task> tasks;
    result_slots<result> results;  // for each task
    std::atomic<std::size_t> done = 0;
    bool is_queued = false;
  };

  struct job : batch_job {
    job(parcel& batch, std::size_t partitions, std::uint64_t own_number)
        : batch_job(batch),
          number(own_number),
          lanes(partitions),
          partition_of(input.size_of<In>(), no_partition) {}

    std::uint64_t number;
    std::vector<lane> lanes;
    std::vector<std::uint32_t> partition_of;
  };

  struct alignas(64) partition {
    std::deque<std::shared_ptr<job>> unfinished;
    std::atomic<std::uint64_t> last_finished = 0;
  };

 public:
  keyed_stage(Keyed keys, std::size_t partitions) : keys_(std::move(keys)), partitions_(partitions) {}

  std::vector<std::size_t> deal(parcel& batch) {
    const job_slice<job>& own = detail::open_slice<job>(batch, [&] { return start(batch); });
    std::vector<std::size_t> used;
    for (std::size_t i = 0; i < partitions_.size(); ++i) {
      const lane& each = own.job->lanes[i];
      if (each.tasks_before(own.indices.first) != each.tasks_before(own.indices.last)) used.push_back(i);
    }
    return used;
  }

  // A key's items must not overtake those that an earlier batch has left. So a new batch leaves its own too,
  // and a piece, which seldom has any before it, does them first.
  std::size_t work(const parcel& batch, std::size_t number) {
    auto& [own, indices, bytes, last_tick] = batch.items.as<job_slice<job>>();
    std::deque<std::shared_ptr<job>>& queue = partitions_[number].unfinished;
    lane& own_lane = own->lanes[number];
    if (!std::exchange(own_lane.is_queued, true)) {
      own_lane.results = result_slots<result>(own_lane.tasks.size());
      queue.push_back(own);
    }
    const std::size_t wanted = own_lane.tasks_before(indices.last);
    while (own_lane.done < wanted && batch.is_resumed && queue.front() != own) {
      std::size_t uncounted = 0;
      advance(number, queue.front()->lanes[number].tasks.size(), {}, uncounted);
    }
    if (own_lane.done < wanted && queue.front() == own) advance(number, wanted, batch.limits, bytes);
    return std::atomic_ref(bytes).load(std::memory_order_relaxed);
  }

  void gather(parcel& batch) {
    const job_slice<job> own = batch.items.as<job_slice<job>>();
    std::vector<index_range> ready;  // of each lane's tasks
    ready.reserve(partitions_.size());
    for (const lane& each : own.job->lanes)
      ready.push_back({each.tasks_before(own.indices.first), each.done});
    detail::close_slice<result, job>(batch, [&](std::size_t i, std::vector<result>& results) {
      const std::uint32_t number = own.job->partition_of[i];
      if (number == no_partition) return item_state::dropped;
      if (ready[number].empty()) return item_state::waiting;
      return detail::reap(own.job->lanes[number].results[ready[number].first++], results);
    });
    if (batch.is_end) detail::add_end_results(keys_, batch);
  }

 private:
  job_slice<job> start(parcel& batch) {
    keys_.sweep(
        [&](const auto& entry) { return entry.last_batch <= partitions_[entry.partition].last_finished; });
    const auto made = std::make_shared<job>(batch, partitions_.size(), ++batches_);
    const auto items = made->input.template begin_of<In>();
    const std::size_t size = made->partition_of.size();
    if (size >= partitions_.size()) {
      for (lane& each : made->lanes) each.tasks.reserve(size / partitions_.size() * 5 / 4);
    }
    std::size_t i = 0;
    try {
      for (; i < size; ++i) {
        auto* const entry = keys_.entry_for(
            items[static_cast<std::ptrdiff_t>(i)], [&] { return batch.origin_of(i).position; },
            partitions_.size());
        if (entry == nullptr) continue;
        entry->last_batch = made->number;
        made->lanes[entry->partition].tasks.emplace_back(i, entry->own.get());
        made->partition_of[i] = entry->partition;
      }
    } catch (...) {
      made->failed.note(i, std::current_exception());
    }
    return {made, {0, size}};
  }

  // Does the tasks of the partition's oldest job, up to `wanted` or the quota, but one at least.
  void advance(std::size_t number, std::size_t wanted, const batch_limits& limits, std::size_t& bytes) {
    partition& home = partitions_[number];
    job& oldest = *home.unfinished.front();
    lane& own = oldest.lanes[number];
    const std::stop_token& stop = current_context().stop;
    const auto items = oldest.input.template begin_of<In>();
    std::size_t next = own.done;
    quota spent(limits, wanted - next);
    try {
      do {
        const auto [i, keys] = own.tasks[next];
        if (!oldest.failed.allows(i)) continue;
        throw_if_stopped(stop);
        std::optional<result>& slot = own.results[next];
        detail::fill_yield(slot, keys->worker, parcel::take<In>(items, i),
                           oldest.input.origin_of(i).position);
        if (slot) spent.count(*slot);
      } while (++next < wanted && !spent.is_spent<result>(bytes));
    } catch (...) {
      oldest.failed.note(own.tasks[next].index, std::current_exception());
      next = own.tasks.size();
    }
    spent.add_to(bytes);
    own.done = next;
    if (next != own.tasks.size()) return;
    home.last_finished = oldest.number;
    home.unfinished.pop_front();
  }

  Keyed keys_;
  std::uint64_t batches_ = 0;
  std::vector<partition> partitions_;
};

template <class In, class Keyed>
void add_keyed(graph& stages, const stage_label& label, Keyed worker, std::size_t partitions) {
  const auto own = std::make_shared<keyed_stage<In, Keyed>>(std::move(worker), partitions);
  stages.add_partitions(label,
                        {partitions, [own](parcel& batch) { return own->deal(batch); },
                         [own](const parcel& batch, std::size_t number) { return own->work(batch, number); },
                         [own](parcel& batch) { own->gather(batch); }});
}

}  // namespace yoke::detail
