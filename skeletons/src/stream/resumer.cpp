// Cutting batches, and dealing out their pieces.
#include "stream/resumer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "stream/flow.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t pieces_a_thread = 4;  // where several batches resume at once

}  // namespace

resumer::piece& resumer::add_piece(std::list<cut_batch>::iterator of, bool is_last) {
  piece& added = pieces_.emplace_back();
  added.self = std::prev(pieces_.end());
  added.of = of;
  added.home = this;
  added.order = of->whole->order;
  added.order.push_back(of->pieces);
  added.turns = of->whole->turns;
  for (turn& each : added.turns) {
    each.ends_its_batch = each.ends_its_batch && is_last;
    if (of->pieces != 0) each.own = each.is_in_loop ? turn::any_time : of->next_turn;
    if (!is_last && !each.is_in_loop) each.next = next_turn_;
  }
  of->next_turn = next_turn_++;
  of->is_dealt = is_last;
  ++of->pieces;
  ++of->in_flight;
  return added;
}

batch& resumer::cut(batch& whole, const entrance& again) {
  whole.is_cut = true;
  if (whole.needs != nullptr) ++whole.needs->cut_batches;
  parcel& cargo = whole.cargo;
  cargo.limits.of_source = nullptr;
  const std::scoped_lock lock(mutex_);
  const auto own = cuts_.emplace(cuts_.end(), whole, again, run_->pool_size());
  own->left = std::move(cargo.left);
  own->pattern = {.first = cargo.first,
                  .failed_rank = cargo.failed_rank,
                  .limits = cargo.limits,
                  .ranks = {own->left->origins.front().rank, cargo.ranks.last},
                  .notes = cargo.notes};
  own->pattern.limits.of_source = &own->needs;
  piece& first = add_piece(own, false);
  first.cargo = std::exchange(cargo, {});
  first.cargo.ranks.last = own->pattern.ranks.first;
  return first;
}

// The end of the input comes by itself, after all the items. A run that has failed needs only the last turn.
resumer::piece* resumer::next_piece(std::list<cut_batch>::iterator of) {
  const leftovers& left = *of->left;
  const std::size_t waiting = left.origins.size() - of->taken;
  const bool has_its_share =
      resuming_ > 1 && of->in_flight * resuming_ >= pieces_a_thread * run_->pool_size();
  const std::size_t count = of->needs.cut_batches == 0 ? std::min(waiting, of->bound.room()) : 0;
  if (of->is_dealt || has_its_share || (count == 0 && of->in_flight != 0)) return nullptr;

  loop_order order = of->whole->order;
  order.push_back(of->pieces);
  const bool is_futile = run_->is_past_failure(order) || run_->place().stop.stop_requested();
  piece& next = add_piece(of, is_futile || (left.is_end ? waiting == 0 : count == waiting));
  next.inputs = {count};
  next.needs = &of->needs;
  of->bound.enter(next.inputs);

  parcel& pattern = of->pattern;
  const std::size_t first = std::exchange(of->taken, of->taken + count);
  const std::uint64_t last_rank = count == waiting ? pattern.ranks.last : left.origins[of->taken].rank;
  const auto origins = left.origins.begin() + static_cast<std::ptrdiff_t>(first);
  next.cargo = {.first = pattern.first,
                .origins = {origins, origins + static_cast<std::ptrdiff_t>(count)},
                .is_end = waiting == 0,
                .failed_rank = pattern.failed_rank,
                .limits = pattern.limits,
                .is_resumed = true,
                .ranks = {std::exchange(pattern.ranks.first, last_rank), last_rank},
                .notes = pattern.notes};
  try {
    next.cargo.items = left.take({left.indices.first + first, left.indices.first + of->taken});
  } catch (...) {
    run_->settle(next, std::current_exception());
  }
  return &next;
}

void resumer::retire(batch& done) {
  const auto own = static_cast<piece&>(done).self;  // NOLINT(*-static-cast-downcast)
  const auto of = own->of;
  batch& whole = *of->whole;
  const entrance& again = *of->again;
  const std::size_t bytes = std::exchange(done.cargo, {}).bytes;

  std::vector<batch*> ready;
  std::list<cut_batch> finished;  // its items are destroyed without the lock
  {
    const std::scoped_lock lock(mutex_);
    const std::size_t as_a_feeders = whole.home == this ? 0 : 1;
    if (of->pieces == 1) {
      resuming_ += as_a_feeders;
    } else {
      of->bound.leave(done.inputs, done.seconds, bytes);
    }
    done.leave_needs();
    whole.seconds += done.seconds;
    whole.cargo.bytes += bytes;
    pieces_.erase(own);
    --of->in_flight;
    while (piece* const next = next_piece(of)) ready.push_back(next);
    if (of->in_flight == 0) {
      finished.splice(finished.end(), cuts_, of);
      resuming_ -= as_a_feeders;
    }
  }
  for (batch* each : ready) again(each);
  if (finished.empty()) {
    run_->stop_if_drained();
  } else {
    finished.clear();
    whole.home->retire(whole);
  }
}

bool resumer::has_in_flight(function_ref<bool(const batch&)> is_wanted) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(pieces_, is_wanted);
}

}  // namespace yoke::detail
