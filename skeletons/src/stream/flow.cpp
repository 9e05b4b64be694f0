// Running a flow graph, and users' code in it.
#include "stream/flow.hpp"

#include <algorithm>
#include <optional>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/observer.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

#include "stream/feeder.hpp"

namespace yoke::detail {
namespace {

// A batch comes neither before nor after those that are cut or drawn from it.
bool comes_after(const loop_order& one, const loop_order& other) {
  const auto [own, others] = std::ranges::mismatch(one, other);
  return own != one.end() && others != other.end() && *own > *others;
}

}  // namespace

void flow::run(source& items, input_kind kind, function_ref<void(graph_end&)> add_stages) {
  has_separate_batches_ = kind == input_kind::separate_batches;
  const std::stop_callback alert(place().stop, [] { ++coarse_clock; });
  meters_.add({"source", {}}, 1);
  auto& input =
      keep<source_feeder>(*this, items, scope_->max_in_flight(), kind == input_kind::stream_with_end);
  graph_end end = input.outlet();
  try {
    add_stages(end);
  } catch (...) {
    graph_.wait_for_all();  // making an edge may have started a task, which must end before its node does
    throw;
  }
  using exit_node = tbb::flow::function_node<batch*, tbb::flow::continue_msg, tbb::flow::lightweight>;
  make_edge(*end.sender, make_node<exit_node>(tbb::flow::unlimited, [](batch* done) noexcept {
    if (done != nullptr) done->home->retire(*done);
  }));

  input.wake();
  graph_.wait_for_all();
  for (feeder* each : feeders_) each->close();
  graph_.wait_for_all();
  const std::scoped_lock lock(enqueuing_);
  meters_.report(pool_size());
  if (failure_) std::rethrow_exception(failure_);
  // A graph that stalls returns as one that has finished does.
  if (!input.has_finished()) throw error("run: the stream stalled, which is a fault in Yoke");
}

// The task may end the run before oneTBB has returned from taking it, and the thread pool must outlast that.
void flow::enqueue(std::function<void()> task) {
  const std::scoped_lock lock(enqueuing_);
  place().pool->enqueue(std::move(task));
}

void flow::attempt(batch& subject, stage_meter* meter, const context& place, function_ref<void()> work) {
  if (!skips(subject)) settle(subject, perform(subject.seconds, meter, place, work));
}

bool flow::skips(const batch& subject) { return subject.is_lost || is_past_failure(subject.order); }

bool flow::is_past_failure(const loop_order& at) {
  if (!has_failed_) return false;
  const std::scoped_lock lock(mutex_);
  return comes_after(at, failed_at_);
}

std::exception_ptr flow::perform(double& seconds, stage_meter* meter, const context& place,
                                 function_ref<void()> work) try {
  const task_scope scope(place);
  throw_if_stopped(place.stop);
  std::optional<traced> shown;
  if (meter != nullptr && is_tracing()) shown.emplace(host_device(), occupation::work, meter->name);
  const double began = seconds_now();
  // Without isolation, a thread that waits in a user's own parallel loop could enter another stage.
  if (place.is_off_pool) {
    work();
  } else {
    tbb::this_task_arena::isolate(work);
  }
  const double taken = seconds_now() - began;
  seconds += taken;
  if (shown) meter->seconds += taken;
  return nullptr;
} catch (...) {
  return std::current_exception();
}

void flow::settle(batch& subject, std::exception_ptr thrown) {
  if (thrown) {
    subject.is_lost = true;
    has_separate_batches_ ? abort(std::move(thrown)) : fail(subject.order, std::move(thrown));
  } else if (subject.cargo.failure && !has_separate_batches_) {
    fail(subject.order, std::exchange(subject.cargo.failure, nullptr));
  }
}

// A batch's second failure is that of an item before its first, since only those went on. What is thrown once
// the run is stopped may be no more than that.
void flow::fail(const loop_order& at, std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  if (failure_ && (place().stop.stop_requested() || comes_after(at, failed_at_))) return;
  std::swap(failure_, failure);
  failed_at_ = at;
  has_failed_ = true;
}

void flow::abort(std::exception_ptr failure) {
  {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    has_failed_ = true;
  }
  scope_->request_stop();
}

void flow::stop_if_drained() {
  if (!has_failed_ || place().stop.stop_requested()) return;
  const loop_order failed_at = [&] {
    const std::scoped_lock lock(mutex_);
    return failed_at_;
  }();
  // A batch from which the failed one was drawn waits for its later results too, so it does not count.
  const auto is_awaited = [&](const batch& each) {
    return comes_after(failed_at, each.order) ||
           (each.order.size() >= failed_at.size() && !comes_after(each.order, failed_at));
  };
  const auto has_one = [&](batch_owner* each) { return each->has_in_flight(is_awaited); };
  if (std::ranges::none_of(feeders_, has_one) && !has_one(&resumer_)) scope_->request_stop();
}

void run_graph(run_scope& scope, source& items, input_kind kind, function_ref<void(graph&)> add_stages) {
  scope.place().pool->execute([&] {
    const context_scope installed(scope.place());
    flow whole(scope);
    whole.run(items, kind, [&](graph_end& end) {
      graph stages(whole, end);
      add_stages(stages);
    });
  });
}

}  // namespace yoke::detail
