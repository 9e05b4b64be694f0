// A batch whose items several threads do in any order, so that a quota leaves gaps among the results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/batch.hpp>
#include <yoke/skeletons/stream/detail/earliest_failure.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// The base of a job: one such batch at one stage, which all of its pieces share.
struct batch_job : immovable {
  explicit batch_job(parcel& batch) : input(batch.take_input()) {}

  parcel input;
  earliest_failure failed;
};

/// The items of a job that a batch or one of its pieces stands for.
template <class Job>
struct job_slice {
  std::shared_ptr<Job> job;
  index_range indices;
  std::size_t bytes = 0;        ///< The total of the quotas that have worked on it.
  std::uint64_t last_tick = 0;  ///< For quotas that share one.
};

/// Replaces the batch's items by a slice, unless it is resumed and so holds one. `start()` gives a new job's.
template <class Job, class Start>
job_slice<Job>& open_slice(parcel& batch, const Start& start) {
  if (!batch.is_resumed) batch.items = payload::of(start());
  return batch.items.as<job_slice<Job>>();
}

enum class item_state : std::uint8_t { waiting, done, dropped };

[[nodiscard]] inline bool are_all(std::span<const item_state> states, item_state wanted) noexcept {
  // Each equals the one before.
  return states.empty() ||
         (states.front() == wanted && std::memcmp(states.data(), states.data() + 1, states.size() - 1) == 0);
}

/// Moves the result of an item that is finished to the end of `results`.
template <class Result>
item_state reap(std::optional<Result>& slot, std::vector<Result>& results) {
  if (!slot) return item_state::dropped;
  results.push_back(*std::move(slot));
  slot.reset();
  return item_state::done;
}

/// Replaces the slice by its results, up to the first item that has thrown or still waits.
/// `reap_item(index, results)` is called for ascending indices.
template <class Result, class Job, class Reap>
void close_slice(parcel& batch, const Reap& reap_item) {
  const auto [job, indices, bytes, last_tick] = std::move(batch.items.as<job_slice<Job>>());
  std::vector<Result> results;
  results.reserve(indices.size());
  losses lost;
  for (const std::size_t i : indices) {
    if (!job->failed.allows(i)) {
      lost.note_failure(job->failed.thrown());
      break;
    }
    const item_state state = reap_item(i, results);
    if (state == item_state::dropped) lost.note_dropped(i - indices.first);
    if (state != item_state::waiting) continue;
    batch.leave({i - indices.first, indices.size()}, [shared = job, first = indices.first](index_range own) {
      return payload::of(job_slice<Job>{shared, {first + own.first, first + own.last}});
    });
    break;
  }
  batch.note_bytes(bytes);
  const std::size_t count = results.size();
  lost.apply_to(batch, payload::of(std::move(results)), count);
}

}  // namespace yoke::detail
