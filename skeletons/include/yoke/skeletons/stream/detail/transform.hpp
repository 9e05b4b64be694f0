// A batch through a worker that gives at most one result an item.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// A branch on each item, as in a filter, would otherwise wait for memory each time that it is mispredicted.
inline void prefetch_after(const void* item) noexcept {
  constexpr std::uintptr_t bytes_ahead = 2048;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(item) + bytes_ahead));
}

/// Pushes the batch's items until one throws or the quota is spent. Returns the index of the first that is
/// left for later, or else their number. `take` is returned too, so that what it changes can stay in
/// registers.
template <class In, class Worker, class Take>
std::pair<std::size_t, Take> push_each(Worker& worker, parcel& batch, const batch_limits& limits,
                                       losses& lost, Take take) {
  using result = typename Worker::result;
  const std::stop_token& stop = current_context().stop;  // a copy would write where all threads read
  const auto items = batch.begin_of<In>();
  const std::size_t size = batch.size_of<In>();
  quota own(limits, size);  // NOLINT(misc-const-correctness): it counts some types of result
  tick_watch clock;
  std::size_t i = 0;
  try {
    for (std::size_t last = size; i < last && !own.is_full<result>(); ++i) {
      if (clock.has_ticked()) [[unlikely]] {
        throw_if_stopped(stop);
        if (own.is_overdue()) last = std::max<std::size_t>(i, 1);
        if (i == last) break;
      }
      if constexpr (lendable<In> && sizeof(In) > 2 * sizeof(void*))
        detail::prefetch_after(static_cast<const void*>(std::to_address(items) + i));
      bool is_dropped = true;
      const auto keep = [&](result&& value) {
        if constexpr (!holds_nothing<result>) own.count(value);
        take(std::move(value));
        is_dropped = false;
      };
      worker.push(parcel::take<In>(items, i),
                  outlet{keep, [&batch, i] { return batch.origin_of(i).position; }});
      if (is_dropped) lost.note_dropped(i);
    }
  } catch (...) {
    lost.note_failure();
    i = size;
  }
  batch.note_bytes(own.bytes());
  return {i, take};
}

/// Adds to the results in the batch that ends the input what the worker holds.
template <class Worker>
void add_end_results(Worker& worker, parcel& batch) {
  using result = typename Worker::result;
  auto& results = batch.items_as<result>();
  const std::size_t before = results.size();
  const auto keep = [&](result&& value) { results.push_back(std::move(value)); };
  try {
    worker.drain(outlet{keep, [&] { return batch.first; }}, true);
  } catch (...) {
    batch.fail_at_end(std::current_exception());
  }
  if (results.size() != before) batch.origins.clear();
}

/// Replaces the batch's items by their results. Only the whole of a stage may pass the batch's own limits,
/// since the items that are left come back to the stage's beginning.
template <class In, class Worker>
void transform_batch(Worker& worker, parcel& batch, const batch_limits& limits = {}) {
  using result = typename Worker::result;
  const std::size_t size = batch.size_of<In>();
  std::vector<result> results;
  losses lost;
  std::size_t done = 0;
  if constexpr (std::is_arithmetic_v<result> && !std::same_as<result, bool>) {
    // Numbers may take only nanoseconds each, and then a `push_back` shows.
    results.resize(size);
    struct writer {
      void operator()(result value) { *next++ = value; }
      result* next;
    };
    const auto [pushed, end] = detail::push_each<In>(worker, batch, limits, lost, writer{results.data()});
    results.resize(static_cast<std::size_t>(end.next - results.data()));
    done = pushed;
  } else {
    results.reserve(size);
    const auto append = [&](result&& value) { results.push_back(std::move(value)); };
    done = detail::push_each<In>(worker, batch, limits, lost, append).first;
  }
  batch.note_bytes(results.size() * sizeof(result));
  if (done != size) detail::leave_items<In>(batch, done);
  const std::size_t count = results.size();
  lost.apply_to(batch, payload::of(std::move(results)), count);
  if (batch.is_end) detail::add_end_results(worker, batch);
}

/// Adds a worker as one serial stage.
template <class In, class Worker>
void add_worker(graph& stages, const stage_label& label, Worker worker) {
  stages.add_serial(label, [worker = std::move(worker)](parcel& batch) mutable {
    detail::transform_batch<In>(worker, batch, batch.limits);
  });
}

}  // namespace yoke::detail
