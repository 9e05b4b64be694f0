// The items of a `hyb_farm`, each a call of its own on one side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <yoke/skeletons/hybrid/detail/residence.hpp>
#include <yoke/skeletons/hybrid/detail/sides.hpp>
#include <yoke/skeletons/stream/detail/slice.hpp>
#include <yoke/skeletons/stream/filter.hpp>

namespace yoke::detail {

/// Has the scheduler run a slice, and then calls `close()`, which replaces it by its results.
template <class Job, class Close>
void submit_slice(scheduler& workers, job_slice<Job>& slice, const job_size& size, scheduler::part_body body,
                  graph::completion done, Close close) {
  workers.submit(size, std::move(body), [&slice, close, done = std::move(done)](job_outcome outcome) {
    std::exception_ptr loss;
    try {
      if (outcome.failure) slice.job->failed.note(slice.indices.first + outcome.failed_item, outcome.failure);
      outcome.failure = nullptr;  // now, since the run may return as soon as it is told
      close();
    } catch (...) {
      loss = std::current_exception();
    }
    done(std::move(loss), outcome.seconds);
  });
}

/// With sides that expand, its one result for an item is a vector of them all.
template <class In, class Sides>
using hybrid_farm_result =
    std::conditional_t<Sides::traits.expands, typename running_sides<In, Sides>::part_yield,
                       typename running_sides<In, Sides>::result>;

template <class In, class Sides>
class hybrid_farm_worker : public prompt_worker<hybrid_farm_result<In, Sides>> {
  using each = hybrid_farm_result<In, Sides>;

  struct job : batch_job {
    job(parcel& batch, std::vector<double> of_items, std::uint64_t items_before)
        : batch_job(batch),
          first_turn(items_before),
          weights(std::move(of_items)),
          results(input.size_of<In>()),
          states(results.size()) {}

    std::uint64_t first_turn;  // so that what a quota leaves goes to the same workers
    std::vector<double> weights;
    result_slots<each> results;
    std::vector<item_state> states;
  };

 public:
  hybrid_farm_worker(const Sides& both, const sharing& rules, const stage_policy& watch)
      : scheduler_(new running_sides<In, Sides>(both, rules, watch)), watch_(watch) {}

  template <class Out>
  void push(In item, const Out& out) {
    const auto measure = [&] { return scheduler_->size_of(std::span(std::addressof(item), 1)); };
    std::optional<job_size> size = watch_.attempt(out.position, measure);
    if (!size) return;
    detail::note_residence(*size, std::addressof(item));
    std::optional<each> done;
    scheduler_->run(*size, [&](slot& where, index_range) {
      detail::move_into(done, scheduler_->apply(where, item, out.position()));
    });
    if (done) out.take(*std::move(done));
  }

  [[nodiscard]] graph::asynchronous as_stage() const {
    return {
        [own = *this](parcel& batch, graph::completion done) mutable { own.submit(batch, std::move(done)); },
        [workers = &*scheduler_] { return workers->seconds_backed_up(); }};
  }

 private:
  void submit(parcel& batch, graph::completion done) {
    job_slice<job>& slice = detail::open_slice<job>(batch, [&] {
      std::vector<double> weights = weigh(batch);
      static_cast<void>(batch.items_as<In>());  // a side may change its item, so none is left lent
      const auto made = std::make_shared<job>(batch, std::move(weights), items_submitted_);
      items_submitted_ += made->results.size();
      return job_slice<job>{made, {0, made->results.size()}};
    });
    const auto close = [&batch, &own = *slice.job] {
      detail::close_slice<each, job>(batch, [&](std::size_t i, std::vector<each>& results) {
        return own.states[i] == item_state::done ? detail::reap(own.results[i], results)
                                                 : item_state::waiting;
      });
    };
    const auto body = [this, &slice, &batch](slot& where, index_range own) {
      work(slice, batch.limits, where, own);
    };
    detail::submit_slice(*scheduler_, slice, size_of(slice), body, std::move(done), close);
  }

  // Leaves in the batch the items that can be weighed.
  std::vector<double> weigh([[maybe_unused]] parcel& batch) const {
    std::vector<double> weights;
    if constexpr (Sides::is_weighted) {
      const auto note_weight = [&](const In& item) {
        return weights.push_back(scheduler_->weigh(item)), true;
      };
      filter_worker<In, decltype(note_weight)> weigher{{}, note_weight, watch_};
      detail::transform_batch<In>(weigher, batch);
    }
    return weights;
  }

  static job_size size_of(const job_slice<job>& slice) {
    const auto& [first, last] = slice.indices;
    job_size size = Sides::is_weighted
                        ? job_size::weighed(std::span(slice.job->weights).subspan(first, last - first))
                        : job_size::calls(last - first);
    size.set_first_turn(slice.job->first_turn + first);
    detail::note_residence(size,
                           slice.job->input.template begin_of<In>() + static_cast<std::ptrdiff_t>(first));
    return size;
  }

  // Only the slice's first item is sure to be done, which is enough for the stream to advance.
  void work(job_slice<job>& slice, const batch_limits& limits, slot& where, index_range own) const {
    job& all = *slice.job;
    const auto items = all.input.template begin_of<In>();
    quota spent(limits, slice.indices.size(), slice.last_tick);
    for (const std::uint64_t number : own) {
      const std::size_t i = slice.indices.first + number;
      throw_if_stopped(where.run->stop);
      if (number > *where.failed_item || !all.failed.allows(i)) break;
      if (all.states[i] == item_state::waiting) {
        if (number != 0 && spent.is_spent<each>(slice.bytes)) [[unlikely]] {
          where.progress.is_cut_short = true;
          break;
        }
        In&& item = std::move(items[static_cast<std::ptrdiff_t>(i)]);  // a copy of a `bool`
        detail::move_into(all.results[i], scheduler_->apply(where, item, all.input.origin_of(i).position));
        if (const std::optional<each>& made = all.results[i]) spent.count(*made);
        all.states[i] = item_state::done;
      } else {
        ++where.progress.skipped;
      }
      ++where.progress.done;
    }
    spent.add_to(slice.bytes);
  }

  shared_scheduler<running_sides<In, Sides>> scheduler_;
  stage_policy watch_;
  std::uint64_t items_submitted_ = 0;
};

}  // namespace yoke::detail
