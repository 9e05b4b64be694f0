// Admitting batches, and retiring them.
#include "stream/feeder.hpp"

#include <utility>

namespace yoke::detail {
namespace {

void let_go_of(batch& parent) {
  if (--parent.holders == 0) parent.home->retire(parent);
}

}  // namespace

feeder::feeder(flow& run, std::size_t max_in_flight)
    : run_(&run),
      meter_(&run.meters().last()),
      admission_(run.team_size(), max_in_flight),
      outlet_(run.nodes()),
      reader_(run.nodes(), tbb::flow::serial, [this](tbb::flow::continue_msg) { admit(); }) {
  run.add_feeder(*this);
}

void feeder::admit() {
  std::unique_lock lock(mutex_);
  for (supply found = supply::batch; found != supply::none_now && admission_.room() != 0;) {
    if (idle_batches_.empty()) idle_batches_.push_back(&batches_.emplace_back());
    batch& next = *idle_batches_.back();
    idle_batches_.pop_back();
    next.begin(*this, next_number_, admission_.room());
    lock.unlock();
    if (!run_->attempt(next, meter_, [&] { found = fill(next); })) return;

    lock.lock();
    if (found != supply::batch) {
      idle_batches_.push_back(&next);
      continue;
    }
    ++next_number_;
    admission_.enter(next.inputs);
    lock.unlock();
    outlet_.try_put(&next);
    lock.lock();
  }
}

void feeder::retire(batch& done) {
  done.cargo = {};
  release(done);
  {
    const std::scoped_lock lock(mutex_);
    admission_.leave(done.inputs, done.seconds);
    idle_batches_.push_back(&done);
  }
  wake();
}

bool feeder::is_empty() {
  const std::scoped_lock lock(mutex_);
  return admission_.is_empty();
}

feeder::supply source_feeder::fill(batch& next) {
  if (is_awaiting_ || (is_exhausted_ && !sends_end_)) return supply::none_now;
  next.inputs = source_->take(next.cargo.items, is_exhausted_ ? 0 : next.inputs);
  next.cargo.first = std::exchange(position_, position_ + next.inputs);
  if (next.inputs != 0) return supply::batch;

  is_exhausted_ = is_exhausted_ || !await_source();
  if (!is_exhausted_ || !sends_end_ || !is_empty()) return supply::none_now;
  sends_end_ = false;
  next.cargo.is_end = true;
  return supply::batch;
}

// The graph is kept waiting meanwhile. A thread from outside would have to wait for a place on the team, so
// it only leaves a task there.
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
  if (parents_.empty()) return supply::none_now;
  batch& parent = *parents_.front();
  lock.unlock();

  const bool is_drawn = parent.cargo.rest->draw(next.cargo, next.inputs);
  const bool has_results = next.inputs != 0;
  if (parent.cargo.is_end && !has_results && is_drawn) {
    if (!is_empty()) return supply::none_now;
    next.cargo.is_end = true;
    next.cargo.first = parent.cargo.first;
  }
  const bool is_sent = has_results || next.cargo.is_end;
  if (is_sent) {
    next.parent = &parent;
    ++parent.holders;
  }
  if (parent.cargo.is_end ? next.cargo.is_end : is_drawn) {
    lock.lock();
    parents_.pop_front();
    lock.unlock();
    let_go_of(parent);
  }
  return is_sent ? supply::batch : supply::ask_again;
}

// The parent's feeder sizes its batches by all the time that they lead to.
void result_feeder::release(batch& done) {
  {
    const std::scoped_lock lock(mutex_);
    done.parent->seconds += done.seconds;
  }
  let_go_of(*done.parent);
}

}  // namespace yoke::detail
