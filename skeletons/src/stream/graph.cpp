// The kinds of stage, as oneTBB nodes.
#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include <yoke/scheduler/detail/scheduler.hpp>

#include "stream/feeder.hpp"
#include "stream/flow.hpp"
#include "stream/side_thread.hpp"
#include "stream/turnstile.hpp"

namespace yoke::detail {
namespace {

using step_node = tbb::flow::function_node<batch*, batch*>;
using asynchronous_node = tbb::flow::async_node<batch*, batch*, tbb::flow::queueing>;
using gateway = asynchronous_node::gateway_type;
using junction = tbb::flow::broadcast_node<batch*>;
using router_node = tbb::flow::function_node<batch*>;  // puts each batch where it belongs by itself
using inline_node = tbb::flow::function_node<batch*, tbb::flow::continue_msg, tbb::flow::lightweight>;
using tbb::flow::unlimited;

// Makes a node of unlimited concurrency serial and ordered. Its body calls `pass` when it is done.
class gate : immovable {
 public:
  gate(flow& run, const graph_end& end) {
    make_edge(*end.sender, run.make_node<inline_node>(unlimited, [this](batch* next) noexcept {
      if (next != nullptr) in_line(next);
    }));
  }

  template <class Node>
  Node& leads_to(Node& node) {
    node_ = &node;
    return node;
  }

  void pass(std::uint64_t next_turn) { send(turns.pass(next_turn)); }

  const resumer::entrance in_line = [this](batch* next) { send(turns.admit(*next, true) ? next : nullptr); };
  const resumer::entrance out_of_line = [this](batch* next) {
    send(turns.admit(*next, false) ? next : nullptr);
  };
  turnstile turns;

 private:
  void send(batch* next) {
    if (next != nullptr) node_->try_put(next);
  }

  tbb::flow::receiver<batch*>* node_ = nullptr;
};

// `route` gets one batch at a time, in order, and puts it where it belongs.
template <class Route>
gate& add_router(flow& run, const graph_end& end, Route route) {
  auto& own = run.keep<gate>(run, end);
  own.leads_to(run.make_node<router_node>(unlimited, [&own, route](batch* next) {
    const std::uint64_t next_turn = next->turns.back().next;  // once routed, it belongs to other threads
    route(next);
    own.pass(next_turn);
  }));
  return own;
}

// oneTBB copies a node's body, so the stage, which holds the user's state, is kept apart. Without `again`,
// what it leaves comes back to this node.
void add_concurrent(flow& run, graph_end& end, stage_meter* meter, std::size_t workers, graph::stage body,
                    const resumer::entrance* again = nullptr) {
  auto& own_entrance = run.keep<resumer::entrance>();
  auto& node =
      run.make_node<step_node>(workers, [&run, meter, &kept = run.keep<graph::stage>(std::move(body)),
                                         &entrance = again != nullptr ? *again : own_entrance](batch* next) {
        if (next == nullptr) return next;
        run.attempt(*next, meter, [&] { kept(next->cargo); });
        return run.cut_if_unfinished(next, entrance);
      });
  own_entrance = [&node](batch* next) { node.try_put(next); };
  make_edge(*std::exchange(end.sender, &node), node);
}

// As with a gate, but a batch whose turn it is goes on in the same task, so a short run wakes few threads.
void add_in_turn(flow& run, graph_end& end, stage_meter* meter, graph::stage body) {
  auto& again = run.keep<resumer::entrance>();
  const auto step = [&run, meter, &again, &turns = run.keep<turnstile>(),
                     &kept = run.keep<graph::stage>(std::move(body))](batch* next) -> batch* {
    if (next == nullptr || !(std::exchange(next->is_admitted, false) || turns.admit(*next, true)))
      return nullptr;
    const double before = next->seconds;
    run.attempt(*next, meter, [&] { kept(next->cargo); });
    next->serial_seconds = std::max(next->serial_seconds, next->seconds - before);
    batch* const done = run.cut_if_unfinished(next, again);
    if (batch* const waiting = turns.pass(done->turns.back().next)) {
      waiting->is_admitted = true;
      again(waiting);
    }
    return done;
  };
  auto& node = run.make_node<step_node>(unlimited, step);
  again = [&node](batch* next) { node.try_put(next); };
  make_edge(*std::exchange(end.sender, &node), node);
}

// Gives batches new turns as they come.
step_node& make_numberer(flow& run) {
  return run.make_node<step_node>(tbb::flow::serial, [&next = run.keep<std::uint64_t>()](batch* entering) {
    if (entering == nullptr) return entering;
    entering->turns.back().own = next;
    entering->turns.back().next = ++next;
    return entering;
  });
}

void pass_on(batch* done, gateway& exit) {
  exit.try_put(done);
  exit.release_wait();
}

// A serial stage that moves to a side thread once it has a GPU to wait for.
struct waiting_stage : immovable {
  waiting_stage(flow& whole, const graph_end& end, graph::stage work, stage_meter& own_meter)
      : run(&whole), entrance(whole, end), body(std::move(work)), meter(&own_meter), aside(whole.place()) {
    aside.is_off_pool = true;
  }

  batch* work_on(batch* next, const context& place) {
    run->attempt(*next, meter, place, [&] { body(next->cargo); });
    return run->cut_if_unfinished(next, entrance.in_line);
  }

  // The side thread takes the following batches itself, so that the GPU does not wait for the thread pool.
  void work_aside(batch* next, gateway& exit) {
    while (next != nullptr) {
      batch* const done = work_on(next, aside);
      next = entrance.turns.pass(done->turns.back().next);
      exit.try_put(done);
    }
    exit.release_wait();
  }

  flow* run;
  gate entrance;
  graph::stage body;
  stage_meter* meter;
  context aside;
  side_thread thread;
};

}  // namespace

std::size_t graph::threads() const noexcept { return run_->pool_size(); }

void graph::add_serial(const stage_label& label, stage body) {
  add_in_turn(*run_, *end_, &run_->meters().add(label, 1), std::move(body));
}

void graph::add_serial_step(stage body) { add_in_turn(*run_, *end_, nullptr, std::move(body)); }

void graph::add_sink(function_ref<void(parcel&)> body) { add_serial({"sink", {}}, body); }

void graph::add_parallel(const stage_label& label, std::size_t workers, stage body) {
  add_concurrent(*run_, *end_, &run_->meters().add(label, workers), workers, std::move(body));
}

void graph::add_step(stage body) { add_concurrent(*run_, *end_, nullptr, unlimited, std::move(body)); }

void graph::add_waiting(const stage_label& label, stage body, const scheduler& workers) {
  auto& own = run_->keep<waiting_stage>(*run_, *end_, std::move(body), run_->meters().add(label, 1));
  own.meter->is_hybrid = true;
  const auto begin = [&own, &workers](batch* next, gateway& exit) {
    exit.reserve_wait();
    if (workers.has_gpu()) {
      own.thread.post([&own, next, &exit] { own.work_aside(next, exit); });
      return;
    }
    batch* const done = own.work_on(next, own.run->place());
    own.entrance.pass(done->turns.back().next);
    pass_on(done, exit);
  };
  end_->sender =
      &tbb::flow::output_port<0>(own.entrance.leads_to(run_->make_node<asynchronous_node>(unlimited, begin)));
}

void graph::add_asynchronous(const stage_label& label, asynchronous steps) {
  stage_meter& meter = run_->meters().add(label, 1);
  meter.is_hybrid = true;
  meter.seconds_full = std::move(steps.seconds_full);
  for (feeder* each : run_->feeders()) each->bound().allow_for_gpus();
  if (steps.shortcut)
    add_step([shortcut = std::move(steps.shortcut)](parcel& batch) { batch.is_served = shortcut(batch); });
  auto& own = run_->keep<gate>(*run_, *end_);
  const auto step = [run = run_, &own, &kept = run_->keep<decltype(steps.begin)>(std::move(steps.begin))](
                        batch* next, gateway& exit) {
    const auto done = [run, &own, next, &exit](std::exception_ptr failure, double seconds) {
      run->settle(*next, std::move(failure));
      next->seconds += seconds;
      pass_on(run->cut_if_unfinished(next, own.out_of_line), exit);
    };
    exit.reserve_wait();
    // Once begun, `next` belongs to other threads.
    const std::uint64_t next_turn = next->turns.back().next;
    double untimed = 0;
    if (std::exchange(next->cargo.is_served, false) || run->skips(*next)) {
      pass_on(next, exit);
    } else if (const auto thrown =
                   flow::perform(untimed, nullptr, run->place(), [&] { kept(next->cargo, done); })) {
      done(thrown, 0);
    }
    own.pass(next_turn);
  };
  end_->sender =
      &tbb::flow::output_port<0>(own.leads_to(run_->make_node<asynchronous_node>(unlimited, step)));
}

void graph::allow_for_workers(std::size_t count) {
  for (feeder* each : run_->feeders()) each->bound().allow_for_workers(count);
}

void graph::allow_for_results_of(std::size_t bytes) {
  run_->feeders().back()->bound().allow_for_results_of(bytes);
}

void graph::allow_for_launches() { run_->feeders().back()->bound().allow_for_launches(); }

void graph::add_branches(std::size_t count, function_ref<void(graph&)> add_branch) {
  struct branch {
    step_node* entrance = nullptr;
    std::atomic<std::size_t> held = 0;
  };
  auto& branches = run_->keep<std::vector<branch>>(count);
  auto& exit = run_->make_node<junction>();
  const std::size_t first_meter = run_->meters().position();
  for (branch& each : branches) {
    run_->meters().rewind(first_meter);
    each.entrance = &make_numberer(*run_);
    graph_end end{each.entrance, true};
    graph inside(*run_, end);
    add_branch(inside);
    make_edge(*end.sender, run_->make_node<router_node>(unlimited, [&each, &exit](batch* done) {
      if (done == nullptr) return;
      if (done->turns.back().ends_its_batch) --each.held;
      done->turns.pop_back();
      exit.try_put(done);
    }));
  }
  add_router(*run_, *end_, [&branches](batch* next) {
    branch& least = *std::ranges::min_element(branches, {}, [](const branch& b) { return b.held.load(); });
    ++least.held;
    next->turns.push_back({.is_in_loop = next->turns.back().is_in_loop});
    least.entrance->try_put(next);
  });
  end_->sender = &exit;
}

void graph::add_loop(function_ref<void(graph&)> add_body, std::function<bool(parcel&)> is_finished) {
  step_node& top = make_numberer(*run_);
  add_router(*run_, *end_, [&top](batch* next) {
    next->turns.push_back({.is_in_loop = true});
    top.try_put(next);
  });

  graph_end end{&top, true};
  graph inside(*run_, end);
  add_body(inside);

  auto& exit = run_->make_node<junction>();
  auto& kept = run_->keep<decltype(is_finished)>(std::move(is_finished));
  make_edge(*end.sender,
            run_->make_node<router_node>(tbb::flow::serial, [run = run_, &kept, &top, &exit](batch* next) {
              if (next == nullptr) return;
              bool finished = true;
              run->attempt(*next, nullptr, [&] { finished = kept(next->cargo); });
              if (finished) {
                next->turns.pop_back();
                exit.try_put(next);
              } else {
                top.try_put(next);
              }
            }));
  end_->sender = &exit;
}

void graph::add_partitions(const stage_label& label, partitioned steps) {
  auto& exit = run_->make_node<junction>();
  const auto leave_partition = [&exit](batch* done) {
    if (--done->holders == 0) exit.try_put(done);
  };
  auto& kept = run_->keep<partitioned>(std::move(steps));
  stage_meter* const meter = &run_->meters().add(label, kept.count);
  auto& partitions = run_->keep<std::vector<router_node*>>();
  for (std::size_t partition = 0; partition < kept.count; ++partition) {
    partitions.push_back(
        &run_->make_node<router_node>(tbb::flow::serial, [=, run = run_, &kept](batch* next) {
          double seconds = 0;  // several partitions have `next` at once
          const auto own_part = [&] { next->count_bytes(kept.work(next->cargo, partition)); };
          if (const auto thrown =
                  run->skips(*next) ? nullptr : flow::perform(seconds, meter, run->place(), own_part))
            run->abort(thrown);
          std::atomic_ref(next->seconds) += seconds;
          leave_partition(next);
        }));
  }
  const gate& dealing = add_router(*run_, *end_, [=, run = run_, &kept, &partitions](batch* next) {
    std::vector<std::size_t> used;
    run->attempt(*next, nullptr, [&] { used = kept.deal(next->cargo); });
    next->holders = used.size() + 1;
    for (const std::size_t partition : used) partitions[partition]->try_put(next);
    leave_partition(next);
  });
  end_->sender = &exit;
  if (kept.gather)
    add_concurrent(*run_, *end_, nullptr, unlimited, std::move(kept.gather), &dealing.out_of_line);
}

void graph::add_drawing(alarm timer) {
  auto& results = run_->keep<result_feeder>(*run_, std::move(timer));
  add_router(*run_, *end_, [&results](batch* next) { results.accept(*next); });
  *end_ = results.outlet();
}

// The order is restored after a branch or a loop anyway, and a batch that overtook another in there could
// hold up a serial stage while its pieces waited for that one.
void graph::accept_any_order() {
  if (end_->is_nested) return;
  step_node& numberer = make_numberer(*run_);
  make_edge(*std::exchange(end_->sender, &numberer), numberer);
}

}  // namespace yoke::detail
