// The items of a `hyb_farm` whose GPU side is portable, so that many go in one launch.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <yoke/core/detail/clock.hpp>
#include <yoke/skeletons/hybrid/detail/farm_worker.hpp>

namespace yoke::detail {

template <class In, class Sides>
concept launches_batches = launchable<decltype(Sides::gpu), In> && !Sides::traits.expands;

/// Says when a farm had better not use its scheduler, which costs more than a short run takes and adds
/// nothing without a GPU. Any thread may use it.
class launch_prospects : immovable {
 public:
  /// Under the current placement.
  explicit launch_prospects(const sharing& rules);

  /// One work-item is far slower than a core, so a launch for a single item never pays.
  [[nodiscard]] bool leaves_single_items_to_the_cores() const noexcept { return has_cores_; }

  [[nodiscard]] bool leaves_batches_to_the_cores() const noexcept { return is_without_gpu_; }

  /// Counts the time of a batch that a core did by itself. Under `auto` that may start a GPU.
  void count(double seconds);

  /// Looks whether the search for a GPU has ended with none.
  void look_again();

 private:
  bool has_cores_;
  bool is_automatic_;
  double threads_;
  std::shared_ptr<job_costs> costs_;
  std::atomic<bool> is_without_gpu_ = false;
  std::atomic<double> uncounted_seconds_ = 0;
};

/// The time by which the stream is to size its batches, for one whose parts took that long. A GPU shows what
/// it can do only in a large launch, and the scheduler cuts up a large batch for the cores anyway.
[[nodiscard]] double seconds_to_size_by(double seconds, std::size_t threads);

[[nodiscard]] job_size size_for_launches(std::uint64_t items);

template <class In, class Sides>
class launching_farm_worker : public prompt_worker<typename running_sides<In, Sides>::result> {
  using each = typename running_sides<In, Sides>::result;

  // A core looks at its quota after so many items.
  static constexpr std::size_t stretch = 64;

  struct job : batch_job {
    explicit job(parcel& batch)
        : batch_job(batch), results(detail::results_for<each>(input.size_of<In>())), states(results.size()) {}

    [[nodiscard]] std::span<const In> items(index_range own) const {
      return {std::to_address(input.begin_of<In>()) + own.first, own.size()};
    }
    [[nodiscard]] std::span<item_state> states_of(index_range own) {
      return std::span(states).subspan(own.first, own.size());
    }

    std::vector<array_element<each>> results;
    std::vector<item_state> states;
  };

  // What the copies of a worker share.
  struct shared_state {
    shared_state(Sides given, sharing shared_by, stage_policy policy)
        : both(std::move(given)), rules(std::move(shared_by)), watch(std::move(policy)), prospects(rules) {
      rules.is_retryable = true;
      if (!prospects.leaves_batches_to_the_cores() || !launchable<decltype(Sides::cpu), In>) start();
    }

    // Only a stage's one thread calls it after the constructor.
    running_sides<In, Sides>& start() {
      if (!workers) {
        if (may_use_a_device()) detail::add_kernel_for<std::span<const In>>(both.gpu, rules.kernels);
        workers = std::make_unique<running_sides<In, Sides>>(both, rules, watch);
      }
      return *workers;
    }

    Sides both;
    sharing rules;
    stage_policy watch;
    launch_prospects prospects;
    std::unique_ptr<running_sides<In, Sides>> workers;
  };

 public:
  launching_farm_worker(const Sides& both, const sharing& rules, const stage_policy& watch)
      : shared_(std::make_shared<shared_state>(both, rules, watch)),
        here_(both.cpu.template worker<In>(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {
    if (shared_->prospects.leaves_single_items_to_the_cores()) return here_.push(item, out);
    parcel one{.first = out.position(), .lent = &item, .lent_count = 1};
    job_slice<job> slice{std::make_shared<job>(one), {0, 1}};
    shared_->workers->run(1, [&](slot& where, index_range own) { work(slice, {}, where, own); });
    if (slice.job->states.front() == item_state::done)
      out.take(static_cast<each>(slice.job->results.front()));
  }

  [[nodiscard]] graph::asynchronous as_stage() const {
    graph::asynchronous steps{
        [own = *this](parcel& batch, graph::completion done) { own.submit(batch, std::move(done)); },
        [all = shared_.get()] { return all->workers ? all->workers->seconds_backed_up() : 0; }};
    steps.shortcut = [own = *this](parcel& batch) {
      if constexpr (launchable<decltype(Sides::cpu), In>) {
        if (own.shared_->prospects.leaves_batches_to_the_cores()) return own.do_on_this_core(batch), true;
      }
      const auto made = std::make_shared<job>(batch);  // here, so that several threads touch new memory
      batch.items = payload::of(job_slice<job>{made, {0, made->results.size()}});
      return false;
    };
    return steps;
  }

 private:
  void do_on_this_core(parcel& batch) const {
    const double began = seconds_now();
    const std::span<const In> items(batch.begin_of<In>(), batch.size_of<In>());
    auto results = detail::results_for<each>(items.size());
    const std::stop_token& stop = current_context().stop;
    const quota spent(batch.limits, items.size());
    std::size_t done = 0;
    try {
      for (; done < items.size() && (done == 0 || !spent.is_overdue()); done += stretch) {
        throw_if_stopped(stop);
        detail::loop_over(shared_->both.cpu, items.subspan(done, std::min(stretch, items.size() - done)),
                          &results[done]);
      }
    } catch (...) {
      auto one_by_one = here_;  // which finds the item that threw
      return detail::transform_batch<In>(one_by_one, batch, batch.limits);
    }
    while (results.size() > done) results.pop_back();
    if (done < items.size()) detail::leave_items<In>(batch, done);
    batch.note_bytes(results.size() * sizeof(each));
    batch.items = payload::of(detail::as_results<each>(std::move(results)));
    shared_->prospects.count(seconds_now() - began);
  }

  void submit(parcel& batch, graph::completion done) const {
    scheduler& workers = shared_->start();
    auto& slice = batch.items.as<job_slice<job>>();
    const bool has_gpu = workers.has_gpu();
    if (!has_gpu) shared_->prospects.look_again();
    const auto body = [this, &slice, limits = has_gpu ? batch_limits() : batch.limits](
                          slot& where, index_range own) { work(slice, limits, where, own); };
    auto tell = [done = std::move(done), has_gpu, threads = current_context().threads](
                    std::exception_ptr loss, double seconds) {
      done(std::move(loss), has_gpu ? detail::seconds_to_size_by(seconds, threads) : seconds);
    };
    detail::submit_slice(workers, slice, detail::size_for_launches(slice.indices.size()), body,
                         std::move(tell), [&batch] { close(batch); });
  }

  static void close(parcel& batch) {
    const std::shared_ptr<job> own = batch.items.as<job_slice<job>>().job;
    batch.note_bytes(batch.items.as<job_slice<job>>().indices.size() * std::max(sizeof(In), sizeof(each)));
    if (!batch.is_resumed && detail::are_all(own->states, item_state::done)) {
      batch.items = payload::of(detail::as_results<each>(std::move(own->results)));
      return;
    }
    detail::close_slice<each, job>(batch, [&](std::size_t i, std::vector<each>& results) {
      if (own->states[i] == item_state::done) results.push_back(static_cast<each>(own->results[i]));
      return own->states[i];
    });
  }

  void work(job_slice<job>& slice, const batch_limits& limits, slot& where, index_range own) const {
    const index_range all{slice.indices.first + own.first, slice.indices.first + own.last};
    const quota spent(limits, slice.indices.size(), slice.last_tick);
    for (index_range some{all.first, all.first}; some.last != all.last;
         where.progress.done = some.last - all.first) {
      some = {some.last, where.is_gpu ? all.last : std::min<std::uint64_t>(some.last + stretch, all.last)};
      throw_if_stopped(where.run->stop);
      where.progress.is_cut_short = some.first != slice.indices.first && spent.is_overdue();
      if (where.progress.is_cut_short || !slice.job->failed.allows(some.first)) return;
      if (!do_together(*slice.job, some, where.is_gpu)) do_one_by_one(*slice.job, some, where);
    }
  }

  // Returns false if that cannot be done, or an item has thrown.
  bool do_together(job& all, index_range some, bool is_gpu) const try {
    const Sides& both = shared_->both;
    if (!detail::are_all(all.states_of(some), item_state::waiting)) return false;
    if (is_gpu) {
      detail::launch_over(both.gpu, all.items(some), &all.results[some.first]);
    } else if constexpr (launchable<decltype(Sides::cpu), In>) {
      detail::loop_over(both.cpu, all.items(some), &all.results[some.first]);
    } else {
      return false;
    }
    std::ranges::fill(all.states_of(some), item_state::done);
    return true;
  } catch (...) {
    if (is_device_fault(std::current_exception())) throw;
    return false;
  }

  void do_one_by_one(job& all, index_range some, slot& where) const {
    for (const std::size_t i : some) {
      if (all.states[i] == item_state::waiting) {
        throw_if_stopped(where.run->stop);
        In item = all.items({i, i + 1}).front();
        const std::optional<each> made =
            shared_->workers->apply(where, item, all.input.origin_of(i).position);
        if (made) all.results[i] = *made;
        all.states[i] = made ? item_state::done : item_state::dropped;
      } else {
        ++where.progress.skipped;
      }
      ++where.progress.done;
    }
  }

  std::shared_ptr<shared_state> shared_;
  worker_of<decltype(Sides::cpu), In> here_;
};

}  // namespace yoke::detail
