// A batch through a worker that gives at most one result an item.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/index_range.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// The results of a batch's items, as far as they are done.
template <class Result>
struct harvest {
  template <class In, class Worker>
  void reap(Worker& worker, const parcel& batch, index_range own) {
    if constexpr (std::is_arithmetic_v<Result> && !std::same_as<Result, bool>) {
      // Numbers may take only nanoseconds each, and then a `push_back` shows.
      results.resize(results.size() + own.size());
      auto next = results.end() - static_cast<std::ptrdiff_t>(own.size());
      push_each<In>(worker, batch, own, [&](Result value) { *next++ = value; });
      results.erase(next, results.end());
    } else {
      push_each<In>(worker, batch, own, [&](Result&& value) { results.push_back(std::move(value)); });
    }
  }

  template <class In, class Worker, class Take>
  void push_each(Worker& worker, const parcel& batch, index_range own, const Take& take) {
    const std::stop_token& stop = current_context().stop;
    const auto items = batch.items_as<In>().begin();
    for (const std::size_t i : own) {
      throw_if_stopped(stop);
      bool is_dropped = true;
      const auto keep = [&](Result&& value) {
        take(std::move(value));
        is_dropped = false;
      };
      worker.push(static_cast<In>(std::move(items[static_cast<std::ptrdiff_t>(i)])),
                  outlet{keep, [&batch, i] { return batch.origin_of(i).position; }});
      if (is_dropped) dropped.push_back(std::size_t{i});
    }
  }

  /// Takes the slots that are filled, of which there is one for each item.
  void reap(slots<Result>& filled) {
    for (std::size_t i = 0; i < filled.size(); ++i) {
      if (!filled[i]) dropped.push_back(i);
    }
    results = take_all(filled);
  }

  void append(harvest& later) {
    for (auto&& each : later.results) results.push_back(std::move(each));
    dropped.insert(dropped.end(), later.dropped.begin(), later.dropped.end());
  }

  /// Replaces the batch's items.
  void store(parcel& batch) {
    batch.drop(dropped, results.size() + dropped.size());
    batch.items = payload::of(std::move(results));
  }

  std::vector<Result> results;
  std::vector<std::size_t> dropped;
};

/// Adds to the results in the batch that ends the input what the worker holds.
template <class Worker>
void add_end_results(Worker& worker, parcel& batch) {
  using result = typename Worker::result;
  auto& results = batch.items_as<result>();
  const std::size_t before = results.size();
  worker.drain(
      outlet{[&](result&& value) { results.push_back(std::move(value)); }, [&] { return batch.first; }},
      true);
  if (results.size() != before) batch.origins.clear();
}

template <class In, class Worker>
void transform_batch(Worker& worker, parcel& batch) {
  const std::size_t size = batch.items_as<In>().size();
  harvest<typename Worker::result> crop;
  crop.results.reserve(size);
  crop.template reap<In>(worker, batch, {0, size});
  crop.store(batch);
  if (batch.is_end) add_end_results(worker, batch);
}

/// Adds a worker as one serial stage.
template <class In, class Worker>
void add_worker(graph& stages, const stage_label& label, Worker worker) {
  stages.add_serial(
      label, [worker = std::move(worker)](parcel& batch) mutable { transform_batch<In>(worker, batch); });
}

}  // namespace yoke::detail
