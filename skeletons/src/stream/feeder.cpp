// Admitting batches, and retiring them.
#include "stream/feeder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <yoke/core/detail/clock.hpp>

namespace yoke::detail {
namespace {

void let_go_of(batch& parent) {
  if (--parent.holders == 0) parent.home->retire(parent);
}

}  // namespace

feeder::feeder(flow& run, std::size_t max_in_flight)
    : run_(&run),
      meter_(&run.meters().last()),
      admission_(run.pool_size(), max_in_flight),
      outlet_(run.nodes()),
      reader_(run.nodes(), tbb::flow::serial, [this](tbb::flow::continue_msg) { admit(); }) {
  run.add_feeder(*this);
}

void feeder::admit() {
  std::unique_lock lock(mutex_);
  for (supply found = supply::batch;
       found != supply::none_now && needs_.cut_batches == 0 && admission_.room() != 0;) {
    if (idle_batches_.empty()) idle_batches_.push_back(&batches_.emplace_back());
    own_batch& next = *idle_batches_.back();
    idle_batches_.pop_back();
    next.cargo = {.limits = run_->limits_of(admission_)};
    next.cargo.limits.of_source = next.needs = &needs_;
    next.turns.assign({{next_number_, next_number_ + 1}});
    next.order.assign({next_number_});
    next.is_lost = false;
    next.inputs = {admission_.room()};
    next.seconds = next.serial_seconds = 0;
    next.home = this;
    next.parent = nullptr;
    lock.unlock();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.PureVirtualCall): oneTBB names the call in a noexcept test
    if (const auto thrown = flow::perform(next.seconds, meter_, run_->place(), [&] { found = fill(next); })) {
      run_->abort(thrown);
      return;
    }

    lock.lock();
    if (found != supply::batch) {
      idle_batches_.push_back(&next);
      continue;
    }
    ++next_number_;
    next.inputs.bytes = next.cargo.bytes;
    admission_.enter(next.inputs);
    next.is_in_flight = true;
    lock.unlock();
    run_->settle(next, nullptr);
    outlet_.try_put(&next);
    lock.lock();
  }
}

void feeder::retire(batch& done) {
  const std::size_t bytes = std::exchange(done.cargo, {}).bytes;
  release(done);
  {
    const std::scoped_lock lock(mutex_);
    admission_.leave(done.inputs, done.seconds, bytes, done.serial_seconds);
    done.leave_needs();
    idle_batches_.push_back(&static_cast<own_batch&>(done));  // NOLINT(*-static-cast-downcast)
    idle_batches_.back()->is_in_flight = false;
  }
  run_->stop_if_drained();
  wake();
}

bool feeder::is_empty() {
  const std::scoped_lock lock(mutex_);
  return admission_.is_empty();
}

bool feeder::has_in_flight(function_ref<bool(const batch&)> is_wanted) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(batches_,
                             [&](const own_batch& each) { return each.is_in_flight && is_wanted(each); });
}

feeder::supply source_feeder::fill(batch& next) {
  if (run().skips(next) || is_awaiting_ || (is_exhausted_ && !sends_end_)) return supply::none_now;
  std::size_t& count = next.inputs.items;
  count = source_->take(next.cargo, is_exhausted_ ? 0 : count);
  next.cargo.first = std::exchange(position_, position_ + count);
  if (count != 0 || next.cargo.failure) return supply::batch;

  is_exhausted_ = is_exhausted_ || !await_source();
  if (!is_exhausted_ || !sends_end_ || !is_empty() || run().skips(next)) return supply::none_now;
  sends_end_ = false;
  next.cargo.is_end = true;
  return supply::batch;
}

// The graph is kept waiting meanwhile. A thread from outside would have to wait for a place on the thread
// pool, so it only leaves a task there.
bool source_feeder::await_source() {
  is_awaiting_ = true;
  run().nodes().reserve_wait();
  const auto resume = [this] {
    is_awaiting_ = false;
    wake();
    run().nodes().release_wait();
  };
  if (source_->call_when_ready([this, resume] { run().enqueue(resume); })) return true;
  is_awaiting_ = false;
  run().nodes().release_wait();
  return false;
}

void result_feeder::accept(batch& parent) {
  parent.holders = 1;
  {
    const std::scoped_lock lock(mutex_);
    parents_.push_back(&parent);
  }
  wake();
}

feeder::supply result_feeder::fill(batch& next) {
  std::unique_lock lock(mutex_);
  batch* const oldest = parents_.empty() ? nullptr : parents_.front();
  lock.unlock();
  if (oldest == nullptr || overdue_) return fill_with_overdue(next);

  batch& parent = *oldest;
  last_parent_ = parent.order;
  next.order.insert(next.order.begin(), parent.order.begin(), parent.order.end());
  if (parent.is_lost || run().skips(next)) {
    finish_with(parent);
    return supply::ask_again;
  }
  const bool is_drawn = parent.cargo.rest->draw(next.cargo, next.inputs.items);
  const bool has_content = next.inputs.items != 0 || next.cargo.failure;
  if (parent.cargo.is_end && !has_content && is_drawn) {
    if (!is_empty()) return supply::none_now;
    next.cargo.is_end = true;
    next.cargo.first = parent.cargo.first;
  }
  const bool is_sent = has_content || next.cargo.is_end;
  if (is_sent) {
    next.parent = &parent;
    ++parent.holders;
  }
  if (parent.cargo.is_end ? next.cargo.is_end : is_drawn) finish_with(parent);
  return is_sent ? supply::batch : supply::ask_again;
}

feeder::supply result_feeder::fill_with_overdue(batch& next) {
  if (!alarm_.due) return supply::none_now;
  next.order.insert(next.order.begin(), last_parent_.begin(), last_parent_.end());
  if (run().skips(next)) {
    const bool had_some = std::exchange(overdue_, nullptr) != nullptr;
    return had_some ? supply::ask_again : supply::none_now;
  }
  if (!overdue_) {
    if (const double due = alarm_.due(); due > seconds_now()) {
      await_alarm(due);
      return supply::none_now;
    }
    overdue_ = alarm_.ring();
  }
  if (overdue_->draw(next.cargo, next.inputs.items)) overdue_ = nullptr;
  return next.inputs.items != 0 || next.cargo.failure ? supply::batch : supply::ask_again;
}

void result_feeder::close() {
  const std::scoped_lock lock(timing_);
  is_closed_ = true;
  timer_.reset();
}

void result_feeder::await_alarm(double due) {
  const std::scoped_lock lock(timing_);
  if (std::isinf(due) || is_closed_) return;
  if (!timer_) {
    timer_.emplace([this] {
      run().nodes().reserve_wait();
      run().enqueue([this] {
        wake();
        run().nodes().release_wait();
      });
    });
  }
  timer_->set(due);
}

void result_feeder::finish_with(batch& parent) {
  {
    const std::scoped_lock lock(mutex_);
    parents_.pop_front();
  }
  let_go_of(parent);
}

// The parent's feeder sizes its batches by all the time that they lead to.
void result_feeder::release(batch& done) {
  if (done.parent == nullptr) return;
  {
    const std::scoped_lock lock(mutex_);
    done.parent->seconds += done.seconds;
  }
  let_go_of(*done.parent);
}

}  // namespace yoke::detail
