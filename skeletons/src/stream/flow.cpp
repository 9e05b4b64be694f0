// The two ends of a flow graph: admitting batches, and retiring them.
#include "stream/flow.hpp"

#include <yoke/profiler/detail/clock.hpp>

namespace yoke::detail {

flow::flow(run_scope& scope, batch_source source, function_ref<void(graph&)> add_stages)
    : scope_(&scope),
      source_(source),
      admission_(scope.place().threads, scope.max_in_flight()),
      reader_(graph_, tbb::flow::serial, [this](tbb::flow::continue_msg) { admit(); }) {
  graph_end end{&entrance_};
  graph stages(*this, end);
  add_stages(stages);
  using exit_node = tbb::flow::function_node<batch*, tbb::flow::continue_msg, tbb::flow::lightweight>;
  make_edge(*end.sender,
            make_node<exit_node>(tbb::flow::unlimited, [this](batch* done) noexcept { retire(done); }));
}

void flow::run() {
  reader_.try_put({});
  graph_.wait_for_all();
  if (failure_) std::rethrow_exception(failure_);
  // A graph that stalls returns as one that has finished does.
  if (!exhausted_ || !admission_.is_empty()) throw error("run: the stream stalled, which is a fault in Yoke");
}

void flow::admit() {
  std::unique_lock lock(mutex_);
  while (!exhausted_ && !failure_ && admission_.room() != 0) {
    if (idle_batches_.empty()) idle_batches_.push_back(&batches_.emplace_back());
    batch& next = *idle_batches_.back();
    idle_batches_.pop_back();
    next = {.number = next_number_++, .inputs = admission_.room()};
    lock.unlock();
    if (!attempt(next, [&] { next.items = source_(next.inputs); })) return;

    lock.lock();
    exhausted_ = next.inputs == 0;
    if (exhausted_) return;
    admission_.enter(next.inputs);
    lock.unlock();
    entrance_.try_put(&next);
    lock.lock();
  }
}

void flow::retire(batch* done) {
  done->items = {};
  {
    const std::scoped_lock lock(mutex_);
    admission_.leave(done->inputs, done->seconds);
    idle_batches_.push_back(done);
    if (exhausted_) return;
  }
  reader_.try_put({});
}

bool flow::attempt(batch& subject, const context& place, function_ref<void()> work) {
  try {
    throw_if_stopped(place.stop);
    const context_scope scope(place);
    const double began = seconds_now();
    // Without isolation, a thread that waits in a user's own parallel loop could enter another stage.
    if (place.off_team) {
      work();
    } else {
      tbb::this_task_arena::isolate(work);
    }
    subject.seconds += seconds_now() - began;
    return true;
  } catch (...) {
    fail(std::current_exception());
    return false;
  }
}

void flow::fail(std::exception_ptr failure) {
  {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
  }
  scope_->request_stop();
}

void run_graph(run_scope& scope, batch_source source, function_ref<void(graph&)> add_stages) {
  scope.place().helpers->execute([&] {
    const context_scope installed(scope.place());
    flow(scope, source, add_stages).run();
  });
}

}  // namespace yoke::detail
