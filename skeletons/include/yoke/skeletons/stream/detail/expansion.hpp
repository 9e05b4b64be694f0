// A batch through a worker that may give any number of results, drawn as the stream has room for them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include <yoke/core/detail/clock.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// What the expansions of one stage share.
template <class Worker>
struct expanding_stage {
  expanding_stage(Worker worker, std::size_t count) : workers(std::move(worker), count) {}

  copies<Worker> workers;
  std::size_t last_drawn = 0;  ///< A guess at the size of the next drawing.

  // Only a serial stage has a timer.
  double due = never_due;
  std::uint64_t last_position = 0;
};

/// It borrows a worker when it begins, and keeps it until the batch's last result is out.
template <class In, class Worker>
class expansion final : public remainder {
  using result = typename Worker::result;

  static constexpr std::size_t fewest_ahead = 32;
  static constexpr std::size_t most_ahead = 16384;
  static constexpr double seconds_ahead = 1e-3;

 public:
  expansion(parcel input, std::shared_ptr<expanding_stage<Worker>> stage)
      : input_(std::move(input)), size_(input_.size_of<In>()), stage_(std::move(stage)) {}

  /// Computes results before their turn, as a farm's worker does: a few, and more if they are quick. If they
  /// are slow, it leaves the items that it has not begun, so that other workers get some.
  void work_ahead(parcel& batch, std::size_t workers) {
    if (!stage_->workers.try_borrow(own_, workers)) return;
    quota spent(batch.limits, SIZE_MAX);
    const double until = seconds_now() + seconds_ahead;
    for (std::size_t count = fewest_ahead; count <= most_ahead && !is_done_; count *= 2) {
      work_until(count, spent);
      if (seconds_now() > until) break;
    }
    batch.note_bytes(spent.bytes());
    if (is_done_ || next_ == size_ || !spent.is_spent<result>()) return;

    batch.items = std::move(input_.items);
    detail::leave_items<In>(batch, next_);
    size_ = next_;
    input_.is_end = false;
  }

  bool draw(parcel& into, std::size_t& count) override {
    if (drawn_ == ready_.size()) {
      ready_.clear();
      origins_.clear();
      drawn_ = 0;
      quota spent(into.limits, count);
      if (!is_done_) {
        ready_.reserve(std::min(count, stage_->last_drawn));
        origins_.reserve(ready_.capacity());
        work_until(count, spent);
      }
      stage_->last_drawn = ready_.size();
    }
    count = std::min(count, ready_.size() - drawn_);
    const auto some_of = [&](auto& all) {
      if (count == all.size()) return std::exchange(all, {});
      const auto begin = std::make_move_iterator(all.begin()) + static_cast<std::ptrdiff_t>(drawn_);
      return std::remove_cvref_t<decltype(all)>(begin, begin + static_cast<std::ptrdiff_t>(count));
    };
    into.items = payload::of(some_of(ready_));
    into.origins = some_of(origins_);
    into.bytes = into.limits.weigh.of(into.items_as<result>());
    drawn_ = ready_.empty() ? 0 : drawn_ + count;
    if (!is_done_ || drawn_ != ready_.size()) return false;
    if (failure_) into.fail_at_end(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  // A worker that has thrown is in the middle of an item, so it is not given back.
  void work_until(std::size_t count, quota& spent) try {
    const auto keep = [&](result&& value) {
      spent.count(value);
      ready_.push_back(std::move(value));
      const std::size_t rank = origins_.size();
      origins_.emplace_back().position = position_;
      origins_.back().rank = rank;
    };
    const auto is_full = [&] { return ready_.size() >= count || spent.is_spent<result>(); };
    stage_->workers.with_kept(own_, [&](Worker& worker) {
      if constexpr (has_timer<Worker>) {
        position_ = stage_->last_position;
        stage_->due = never_due;
        worker.expire(seconds_now());
      }
      push_while_there_is_room(worker, outlet{keep, [&] { return position_; }, is_full});
      if constexpr (has_timer<Worker>) {
        stage_->due = worker.due();
        stage_->last_position = position_;
      }
    });
    if (is_done_) stage_->workers.give_back(own_);
  } catch (...) {
    failure_ = std::current_exception();
    is_done_ = true;
  }

  void push_while_there_is_room(Worker& worker, const auto& out) {
    const std::stop_token& stop = current_context().stop;
    while (worker.drain(out, false) && !out.is_full()) {
      if (next_ == size_) {
        if (input_.is_end) position_ = input_.first;
        is_done_ = worker.drain(out, input_.is_end);
        return;
      }
      throw_if_stopped(stop);
      position_ = input_.origin_of(next_).position;
      worker.push(parcel::take<In>(input_.begin_of<In>(), next_++), out);
    }
  }

  parcel input_;
  std::size_t size_;
  std::size_t next_ = 0;
  std::uint64_t position_ = 0;
  std::shared_ptr<expanding_stage<Worker>> stage_;
  payload own_;
  bool is_done_ = false;
  std::exception_ptr failure_;

  std::vector<result> ready_;
  std::vector<origin> origins_;
  std::size_t drawn_ = 0;
};

/// Adds up to `workers` copies of the worker, which work ahead. The results come from `graph::add_drawing`,
/// which must follow.
template <class In, class Worker>
auto add_expanding(graph& stages, const stage_label& label, Worker worker, std::size_t workers) {
  const std::size_t ahead = workers > 1 ? std::min(workers, stages.threads()) : 0;
  auto shared = std::make_shared<expanding_stage<Worker>>(std::move(worker), workers);
  stages.add_parallel(label, workers, [shared, ahead](parcel& batch) {
    auto rest = std::make_unique<expansion<In, Worker>>(batch.take_input(), shared);
    if (ahead != 0) rest->work_ahead(batch, ahead);
    batch.rest = std::move(rest);
  });
  return shared;
}

/// Adds one worker, which gets every item in order, and the drawing of its results.
template <class In, class Worker>
void add_serial_expanding(graph& stages, const stage_label& label, Worker worker) {
  const auto shared = detail::add_expanding<In>(stages, label, std::move(worker), 1);
  if constexpr (has_timer<Worker>) {
    const auto ring = [shared] {
      return std::make_unique<expansion<In, Worker>>(parcel{payload::of(std::vector<In>())}, shared);
    };
    stages.add_drawing({[shared] { return shared->due; }, ring});
  } else {
    stages.add_drawing();
  }
}

}  // namespace yoke::detail
