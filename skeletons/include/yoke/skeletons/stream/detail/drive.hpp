// Taking items through a whole skeleton to a sink: as a flow graph, or on the one thread that a run has.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/observer.hpp>
#include <yoke/core/device.hpp>
#include <yoke/skeletons/stream/detail/call.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/inlet.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke::detail {

/// The task of a run that has one thread, as a recording shows it.
class serial_run : immovable {
 public:
  serial_run();
  ~serial_run();

 private:
  task_scope task_{current_context()};
  std::optional<traced> shown_;
};

/// Each item goes all the way before the next is read. `read(push, catch_up)` calls `push` with every item.
/// While it has none it may call `catch_up`, which delivers what has fallen due and returns when more will.
template <class Item, class Work, class Sink, class Read>
void drive_alone(const Work& work, Sink& sink, const Read& read) {
  const std::stop_token& stop = current_context().stop;
  const serial_run whole;
  auto worker = work.template worker<Item>(stage_policy());
  std::uint64_t position = 0;
  std::uint64_t count = 0;
  const auto deliver = [&](result_of<Work, Item>&& value) {
    throw_if_stopped(stop);
    detail::call(sink, value);
  };
  const outlet out{deliver, [&] { return position; }};
  const auto catch_up = [&] {
    if constexpr (has_timer<decltype(worker)>) {
      worker.expire(seconds_now());
      worker.drain(out, false);
    }
    return detail::due_time_of(worker);
  };
  const auto push = [&](Item item) {
    throw_if_stopped(stop);
    catch_up();
    position = count++;
    worker.push(std::move(item), out);
    throw_if_stopped(stop);
  };
  read(push, catch_up);
  throw_if_stopped(stop);
  position = count;
  worker.drain(out, true);
}

template <class Item, class Work, class Sink>
void drive_graph(run_scope& scope, const Work& work, Sink& sink, source& items) {
  using result = result_of<Work, Item>;
  const auto deliver = [&](parcel& batch) {
    const std::stop_token& stop = current_context().stop;
    tick_watch clock;
    for (auto&& each : batch.items_as<result>()) {
      if (clock.has_ticked()) throw_if_stopped(stop);
      result&& value = std::move(each);
      detail::call(sink, value);
    }
  };
  const input_kind kind = Work::traits.has_end ? input_kind::stream_with_end : input_kind::stream;
  detail::run_graph(scope, items, kind, [&](graph& stages) {
    detail::add_stages<Item>(work, stages, stage_policy());
    stages.add_sink(deliver);
  });
}

template <class Item, class Work, class Sink>
void drive_inlet(run_scope& scope, const Work& work, Sink& sink, inlet<Item>& items) {
  if (scope.place().pool != nullptr) return detail::drive_graph<Item>(scope, work, sink, items);
  detail::drive_alone<Item>(work, sink, [&](const auto& push, const auto& catch_up) {
    const auto await_items = [&] {
      const double due = catch_up();
      const traced waiting(host_device(), occupation::none, {});
      return items.await_items(due);
    };
    while (await_items()) {
      parcel one;
      const std::size_t count = items.take(one, 1);
      if (count != 0) push(std::move(one.items_as<Item>().front()));
      if (one.failure) std::rethrow_exception(one.failure);
      items.release(count);
    }
  });
}

/// Of a whole run, with its sink.
template <class Work>
thread_needs needs_of(const Work& work) {
  return {work.width() + 1, work.asked_threads()};
}

}  // namespace yoke::detail
