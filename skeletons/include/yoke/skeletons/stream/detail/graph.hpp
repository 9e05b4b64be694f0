// What a skeleton may add to a run's flow graph. Each call appends to the stages added before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/skeletons/stream/detail/source.hpp>
#include <yoke/skeletons/stream/detail/stage_policy.hpp>

namespace yoke::detail {

class scheduler;
class flow;
class run_scope;
struct graph_end;

class graph : immovable {
 public:
  /// Replaces a batch's items by their results.
  using stage = std::function<void(parcel&)>;

  /// Gets an exception by which the whole batch is lost, or null, and the time that the batch's items took.
  using completion = std::function<void(std::exception_ptr, double)>;

  graph(flow& run, graph_end& end) : run_(&run), end_(&end) {}

  /// The most that run stages at once.
  [[nodiscard]] std::size_t threads() const noexcept;

  /// Gets one batch at a time, in order. Items that it leaves come before the next batch.
  void add_serial(const stage_label& label, stage body);

  /// Gets up to `workers` batches at once, in any order.
  void add_parallel(const stage_label& label, std::size_t workers, stage body);

  /// A quick step, which a recording does not show. It gets any number of batches at once.
  void add_step(stage body);

  /// The same, but it gets one at a time, in order.
  void add_serial_step(stage body);

  /// The last stage, which is serial. `body` must outlive the run.
  void add_sink(function_ref<void(parcel&)> body);

  /// As `add_serial`, but once the scheduler has a GPU, `body` runs on a thread of its own and so holds up no
  /// other while it waits. It must keep the scheduler alive.
  void add_waiting(const stage_label& label, stage body, const scheduler& workers);

  struct asynchronous {
    /// Gets one batch at a time, in order, and returns at once. Any thread may complete it later. Items that
    /// it leaves come back out of order.
    std::function<void(parcel&, completion)> begin;

    /// The time for which it has had more items than it could work on.
    std::function<double()> seconds_full;

    /// If there is one, it first gets any number of batches at once, and returns whether it has done the
    /// work.
    std::function<bool(parcel&)> shortcut{};
  };
  void add_asynchronous(const stage_label& label, asynchronous steps);

  /// Lets the stages before have enough in flight for that many more workers than the run has threads.
  void allow_for_workers(std::size_t count);

  /// Keeps batches small enough for results of that size, which a filter may leave few of for a long time.
  void allow_for_results_of(std::size_t bytes);

  /// Lets the stages before make batches that are large enough for a launch.
  void allow_for_launches();

  /// Calls `add_branch` `count` times, and gives each batch to the branch that holds fewest.
  void add_branches(std::size_t count, function_ref<void(graph&)> add_branch);

  /// Sends a batch through the body until `is_finished` says so. That gets one batch at a time, and leaves in
  /// it either the items that go round again or all the results.
  void add_loop(function_ref<void(graph&)> add_body, std::function<bool(parcel&)> is_finished);

  /// A stage whose state is divided among partitions.
  struct partitioned {
    std::size_t count = 1;

    /// Gets one batch at a time, in order unless it is resumed, and returns the partitions that have a part
    /// in it.
    std::function<std::vector<std::size_t>(parcel&)> deal;

    /// Each partition calls it for one batch at a time, in the order of the dealing. It keeps its
    /// items' exceptions for `gather`, and returns the bytes that all have made for the batch so far.
    std::function<std::size_t(const parcel&, std::size_t)> work;

    /// If there is one, it then gets the batch, and may leave items.
    stage gather;
  };
  void add_partitions(const stage_label& label, partitioned steps);

  /// For results that fall due while no batch comes. Only the drawing calls these.
  struct alarm {
    std::function<double()> due;  ///< By `seconds_now`, or infinity.
    std::function<std::unique_ptr<remainder>()> ring;
  };

  /// Makes new batches of the results in each batch's `rest`. It cannot be inside a branch or a loop.
  void add_drawing(alarm timer = {});

  /// The order in which batches come here becomes their order.
  void accept_any_order();

 private:
  flow* run_;
  graph_end* end_;
};

enum class input_kind : std::uint8_t {
  stream,
  stream_with_end,   ///< A last batch follows, which `is_end`.
  separate_batches,  ///< An item's failure stays in its batch, and the other batches go on.
};

/// Builds a graph on the scope's thread pool, and drives the source's items through it. Rethrows the
/// exception of the earliest item that threw, once those before it have been through.
void run_graph(run_scope& scope, source& items, input_kind kind, function_ref<void(graph&)> add_stages);

}  // namespace yoke::detail
