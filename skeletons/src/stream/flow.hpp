// One run of a flow graph: its nodes, its batches and its earliest failure.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <oneapi/tbb/flow_graph.h>

#include <yoke/scheduler/detail/run_scope.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>

#include "stream/message.hpp"
#include "stream/meters.hpp"
#include "stream/resumer.hpp"

namespace yoke::detail {

class feeder;

/// Where the next stage attaches.
struct graph_end {
  tbb::flow::sender<batch*>* sender = nullptr;
  bool is_nested = false;  ///< In a branch or a loop.
};

/// After a failure, later batches flow on and no stage runs for them. When all earlier ones have left, the
/// run is stopped, which ends the calls that are still at work on later ones. oneTBB's cancellation is not
/// used.
class flow : immovable {
 public:
  /// Call it on the scope's thread pool, since a graph belongs to the arena that made it.
  explicit flow(run_scope& scope) : scope_(&scope) {}

  /// As `run_graph`: returns when every item has left the last stage, or throws.
  void run(source& items, input_kind kind, function_ref<void(graph_end&)> add_stages);

  [[nodiscard]] tbb::flow::graph& nodes() noexcept { return graph_; }
  [[nodiscard]] stage_meters& meters() noexcept { return meters_; }

  void add_feeder(feeder& added) { feeders_.push_back(&added); }
  [[nodiscard]] const std::vector<feeder*>& feeders() const noexcept { return feeders_; }

  /// The batch itself; or if the stage has left some of its items, its first piece.
  [[nodiscard]] batch* cut_if_unfinished(batch* done, const resumer::entrance& again) {
    done->cargo.is_resumed = false;
    done->count_bytes(done->cargo.bytes);
    return done->cargo.left ? &resumer_.cut(*done, again) : done;
  }

  /// What a feeder's batches are held to. Separate ones cannot be cut.
  [[nodiscard]] batch_limits limits_of(const admission& bound) const noexcept {
    return has_separate_batches_ ? batch_limits() : bound.limits();
  }

  /// Has the thread pool run `task`. Any thread may call it while the graph is kept waiting.
  void enqueue(std::function<void()> task);

  /// Makes something that lasts as long as the graph, and is destroyed before what was made earlier.
  template <class T, class... Args>
  T& keep(Args&&... args) {
    auto made = std::make_shared<T>(std::forward<Args>(args)...);
    kept_.objects.push_back(made);
    return *made;
  }

  template <class Node, class... Args>
  Node& make_node(Args&&... args) {
    return keep<Node>(graph_, std::forward<Args>(args)...);
  }

  /// Runs users' code for a batch, in `place`, unless it `skips` that. A recording shows it only if it has a
  /// meter.
  void attempt(batch& subject, stage_meter* meter, const context& place, function_ref<void()> work);
  void attempt(batch& subject, stage_meter* meter, function_ref<void()> work) {
    attempt(subject, meter, place(), work);
  }

  /// The three steps of `attempt`. `perform` adds to `seconds` and returns what was thrown. `settle` takes
  /// that, or else the failure that the batch holds.
  [[nodiscard]] bool skips(const batch& subject);
  [[nodiscard]] static std::exception_ptr perform(double& seconds, stage_meter* meter, const context& place,
                                                  function_ref<void()> work);
  void settle(batch& subject, std::exception_ptr thrown);

  [[nodiscard]] bool is_past_failure(const loop_order& at);

  /// Keeps the failure if it is the earliest so far.
  void fail(const loop_order& at, std::exception_ptr failure);

  /// Keeps it if it is the first, and stops the run at once.
  void abort(std::exception_ptr failure);

  /// Stops the run if it has failed, and nothing from before the failure is in flight.
  void stop_if_drained();

  [[nodiscard]] std::size_t pool_size() const noexcept { return scope_->pool_size(); }
  [[nodiscard]] const context& place() const noexcept { return scope_->place(); }

 private:
  struct reverse_order : immovable {
    ~reverse_order() {
      while (!objects.empty()) objects.pop_back();
    }
    std::vector<std::shared_ptr<void>> objects;
  };

  run_scope* scope_;
  std::mutex mutex_;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  loop_order failed_at_;
  bool has_separate_batches_ = false;
  std::mutex enqueuing_;
  stage_meters meters_;
  std::vector<feeder*> feeders_;
  resumer resumer_{*this};

  tbb::task_group_context own_group_{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
  tbb::flow::graph graph_{own_group_};
  reverse_order kept_;
};

}  // namespace yoke::detail
