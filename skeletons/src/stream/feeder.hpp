// Where batches enter a flow graph, and return when they have left it: at the source, and after each stage
// that expands.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "stream/admission.hpp"
#include "stream/flow.hpp"
#include "stream/timer.hpp"

namespace yoke::detail {

/// Each has a bound of its own, which only its batches' return lifts. Nothing between it and the sink can be
/// held up by that bound, so the oldest item can always advance.
class feeder : public batch_owner {
 public:
  feeder(flow& run, std::size_t max_in_flight);

  [[nodiscard]] graph_end outlet() noexcept { return {&outlet_}; }

  /// Has it admit what there is room for.
  void wake() { reader_.try_put({}); }

  void retire(batch& done) override;
  [[nodiscard]] bool has_in_flight(function_ref<bool(const batch&)> is_wanted) override;
  [[nodiscard]] bool is_empty();

  /// Once the graph is idle. It wakes no more by itself.
  virtual void close() {}

  /// It may be changed before the run begins.
  [[nodiscard]] admission& bound() noexcept { return admission_; }

 protected:
  enum class supply : std::uint8_t { batch, ask_again, none_now };

  /// Gives `next` up to `next.inputs.items` items, and sets that to their number. Puts what it comes from
  /// ahead of its `order`. One call comes at a time.
  virtual supply fill(batch& next) = 0;
  virtual void release(batch& done) = 0;

  [[nodiscard]] flow& run() const noexcept { return *run_; }

 private:
  void admit();

  flow* run_;
  stage_meter* meter_;  // of the stage that was added last, whose work the filling is
  std::mutex mutex_;
  admission admission_;
  struct own_batch : batch {
    bool is_in_flight = false;
  };
  std::deque<own_batch> batches_;
  std::vector<own_batch*> idle_batches_;
  overrun needs_;  // nothing is admitted while a batch is cut, since earlier items have proved a bad guide
  std::size_t next_number_ = 0;
  tbb::flow::broadcast_node<batch*> outlet_;
  tbb::flow::function_node<tbb::flow::continue_msg> reader_;
};

/// The run's input.
class source_feeder final : public feeder {
 public:
  source_feeder(flow& run, source& items, std::size_t max_in_flight, bool sends_end)
      : feeder(run, max_in_flight), source_(&items), sends_end_(sends_end) {}

  [[nodiscard]] bool has_finished() { return is_exhausted_ && !sends_end_ && is_empty(); }

 private:
  supply fill(batch& next) override;
  void release(batch& done) override { source_->release(done.inputs.items); }
  bool await_source();

  source* source_;
  bool sends_end_;
  bool is_exhausted_ = false;
  std::uint64_t position_ = 0;
  std::atomic<bool> is_awaiting_ = false;
};

/// The results in other batches' `rest`. Such a parent retires with its last child.
class result_feeder final : public feeder {
 public:
  result_feeder(flow& run, graph::alarm timer) : feeder(run, 0), alarm_(std::move(timer)) {}

  /// Takes parents in order.
  void accept(batch& parent);

 private:
  supply fill(batch& next) override;
  void release(batch& done) override;
  void close() override;
  void finish_with(batch& parent);
  supply fill_with_overdue(batch& next);
  void await_alarm(double due);

  std::mutex mutex_;
  std::deque<batch*> parents_;

  graph::alarm alarm_;
  std::unique_ptr<remainder> overdue_;
  loop_order last_parent_;
  std::mutex timing_;  // guards the next two
  bool is_closed_ = false;
  std::optional<timer> timer_;
};

}  // namespace yoke::detail
