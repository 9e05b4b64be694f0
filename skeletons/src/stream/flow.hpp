// One run of a flow graph: its nodes, its batches and its first failure.
#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <oneapi/tbb/flow_graph.h>

#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/run_scope.hpp>

#include "stream/admission.hpp"

namespace yoke::detail {

/// Graph messages must be copyable, so they are pointers to these, which the flow owns.
struct batch {
  /// What a batch leaves at the entrance of a loop or a branch, inside which it has a new number.
  struct outer_state {
    std::size_t number = 0;
    payload notes;
  };

  payload items;
  std::size_t number = 0;  ///< From 0, without gaps, so that order can be restored.
  std::size_t inputs = 0;
  double seconds = 0;
  std::vector<outer_state> outer;
};

/// Where the next stage attaches.
struct graph_end {
  tbb::flow::sender<batch*>* sender = nullptr;
  bool in_order = true;
};

/// oneTBB's own cancellation is not used. After a failure or a stop the batches flow on, and no stage runs.
class flow : immovable {
 public:
  /// Call it on the scope's team, since a graph belongs to the arena that made it.
  flow(run_scope& scope, batch_source source, function_ref<void(graph&)> add_stages);

  /// Returns when every item has left the last stage, or throws.
  void run();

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

  /// Runs users' code for a batch, in `place`, unless the run is stopping. Returns whether it ran to its end.
  bool attempt(batch& subject, const context& place, function_ref<void()> work);
  bool attempt(batch& subject, function_ref<void()> work) { return attempt(subject, place(), work); }

  /// Keeps the first failure, and stops the run.
  void fail(std::exception_ptr failure);

  [[nodiscard]] const context& place() const noexcept { return scope_->place(); }

 private:
  struct reverse_order : immovable {
    ~reverse_order() {
      while (!objects.empty()) objects.pop_back();
    }
    std::vector<std::shared_ptr<void>> objects;
  };

  void admit();
  void retire(batch* done);

  run_scope* scope_;
  batch_source source_;

  std::mutex mutex_;
  admission admission_;
  std::deque<batch> batches_;
  std::vector<batch*> idle_batches_;
  std::exception_ptr failure_;
  std::size_t next_number_ = 0;
  bool exhausted_ = false;

  tbb::task_group_context own_group_{tbb::task_group_context::isolated};
  tbb::flow::graph graph_{own_group_};
  tbb::flow::broadcast_node<batch*> entrance_{graph_};
  tbb::flow::function_node<tbb::flow::continue_msg> reader_;
  reverse_order kept_;
};

}  // namespace yoke::detail
