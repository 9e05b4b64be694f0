// Dealing batches, and taking their results back into the stream.
#include "remote/dealer.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <memory>
#include <stop_token>
#include <utility>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/skeletons/remote/detail/remote_run.hpp>
#include <yoke/skeletons/remote/ranks.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke::detail {
namespace {

// A message between ranks costs more than one in a graph, so the stream is told of less time and makes larger
// batches. Their round trip, of which about half is spent in the rank's queue, then takes some 10 ms.
constexpr double reported_share_of_time = 1.0 / 16;

constexpr double weight_of_a_round_trip = 0.25;
constexpr double far_slower = 4;

auto abandon_on_stop(dealer& ranks) {
  const auto abandon = [&ranks] { ranks.abandon(std::make_exception_ptr(cancelled())); };
  return std::make_shared<std::stop_callback<decltype(abandon)>>(current_context().stop, abandon);
}

}  // namespace

dealer::dealer(transport& network, std::uint64_t link, const std::vector<std::size_t>& backlogs)
    : network_(&network), link_(link), hands_(backlogs.size()) {
  for (std::size_t rank = 0; rank < hands_.size(); ++rank) capacity_ += hands_[rank].backlog = backlogs[rank];
}

double dealer::seconds_backed_up() {
  const std::scoped_lock lock(mutex_);
  return backed_up_.read(seconds_now());
}

void dealer::submit(parcel& batch, graph::completion done) {
  std::unique_lock lock(mutex_);
  if (const std::exception_ptr failure = failure_) {
    lock.unlock();
    done(failure, 0);
    return;
  }
  waiting_.push_back({&batch, std::move(done)});
  backed_up_.begin(seconds_now());
  deal();
}

// The emptiest rank first, so that a few long items go to different ones. One that is far slower than the
// quickest gets a batch for each thread and no queue, since all later results wait for its own.
void dealer::deal() {
  double quickest = std::numeric_limits<double>::infinity();
  for (const hand& each : hands_)
    quickest = each.round_trip > 0 ? std::min(quickest, each.round_trip) : quickest;
  const auto fullness = [&](const hand& own) {
    const bool is_slow = own.round_trip > far_slower * quickest;
    const std::size_t room = is_slow ? std::max<std::size_t>(own.backlog / 2, 2) - 1 : own.backlog;
    return static_cast<double>(own.held.size()) / static_cast<double>(room);
  };
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto emptiest = std::ranges::min_element(hands_, {}, fullness);
    if (fullness(*emptiest) >= 1) return;
    job& next = emptiest->held[emptiest->dealt++] = std::move(waiting_.front());
    next.dealt_at = seconds_now();
    backed_up_.end(next.dealt_at);
    network_->post({{message_kind::items, link_},
                    static_cast<std::size_t>(emptiest - hands_.begin()),
                    std::move(next.batch->items.as<std::string>())});
  }
}

void dealer::abandon(const std::exception_ptr& failure) {
  std::unique_lock lock(mutex_);
  if (failure_) return;
  failure_ = failure;
  std::deque<job> unfinished = std::exchange(waiting_, {});
  for (hand& each : hands_) {
    for (auto& [number, held] : std::exchange(each.held, {})) unfinished.push_back(std::move(held));
  }
  lock.unlock();
  for (const job& each : unfinished) each.done(failure, 0);
}

void dealer::report_dropped(const stage_policy& watch) {
  std::unique_lock lock(mutex_);
  const std::vector<message> dropped = std::exchange(dropped_, {});
  lock.unlock();
  for (const message& each : dropped)
    static_cast<void>(watch.attempt([&] { return each.number; },
                                    [&]() -> int { throw remote_error(each.rank, each.body); }));
}

void dealer::take(message incoming) {
  if (incoming.kind == message_kind::results) {
    take_results(std::move(incoming));
    return;
  }
  std::unique_lock lock(mutex_);
  if (incoming.kind == message_kind::dropped) {
    dropped_.push_back(std::move(incoming));
  } else if (!std::exchange(hands_[incoming.rank].has_ended, true)) {
    lock.unlock();
    const bool has_gone = incoming.kind == message_kind::goodbye;
    abandon(std::make_exception_ptr(
        remote_error(incoming.rank, has_gone ? "it did not come to this run" : incoming.body)));
  }
}

void dealer::take_results(message incoming) {
  std::unique_lock lock(mutex_);
  hand& own = hands_[incoming.rank];
  const auto finished = own.held.extract(incoming.number);
  if (!finished) return;  // it was abandoned
  const auto& [batch, done, dealt_at] = finished.mapped();
  const double seconds = seconds_now() - dealt_at;
  own.round_trip = std::lerp(own.round_trip, seconds, own.round_trip > 0 ? weight_of_a_round_trip : 1);
  deal();
  lock.unlock();
  batch->items.as<std::string>() = std::move(incoming.body);
  done(nullptr, reported_share_of_time * seconds);
}

void dealer::close(message last) {
  last.link = link_;
  for (last.rank = 0; last.rank < hands_.size(); ++last.rank) network_->post(last);
}

bool dealer::have_all_ended() {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(hands_, &hand::has_ended);
}

void add_round_trip(graph& stages, dealer& ranks, const stage_policy& watch) {
  stages.allow_for_workers(ranks.capacity() / 2);
  stages.add_asynchronous(watch.label("remote_farm"),
                          {[&ranks, guard = abandon_on_stop(ranks)](parcel& batch, graph::completion done) {
                             ranks.submit(batch, std::move(done));
                           },
                           [&ranks] { return ranks.seconds_backed_up(); }});
  if (watch.has_handler())
    stages.add_parallel({"on_error", {}}, 1, [&ranks, watch](parcel&) { ranks.report_dropped(watch); });
}

void make_round_trip(parcel& batch, dealer& ranks, const stage_policy& watch) {
  const auto guard = abandon_on_stop(ranks);
  const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
  ranks.submit(batch,
               [outcome](std::exception_ptr failure, double) { outcome->set_value(std::move(failure)); });
  if (const std::exception_ptr failure = outcome->get_future().get()) std::rethrow_exception(failure);
  ranks.report_dropped(watch);
}

}  // namespace yoke::detail
