// `remote_farm`: items dealt to the ranks of an MPI job.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <utility>
#include <vector>

#include <yoke/skeletons/remote/detail/remote_run.hpp>
#include <yoke/skeletons/remote/ranks.hpp>
#include <yoke/skeletons/stream/detail/drawn_whole.hpp>
#include <yoke/skeletons/stream/farm.hpp>
#include <yoke/skeletons/stream/flat_map.hpp>
#include <yoke/skeletons/stream/run.hpp>

namespace yoke {
namespace detail {

template <class In, class Work>
void run_on_ranks(Work& work, const options& settings, function_ref<void(const options&)> lead) {
  remote_run own_part(settings);
  work.template connect<In>(own_part, stage_policy());
  own_part.carry_out(lead);
}

/// It waits for each item, and so keeps only one rank busy.
template <class In, class Result>
struct remote_worker : prompt_worker<Result> {
  template <class Out>
  void push(In item, const Out& out) {
    parcel batch{payload::of(std::vector<In>()), out.position()};
    batch.items_as<In>().push_back(std::move(item));
    detail::pack_batch<In>(batch, watch, false);
    make_round_trip(batch, *ranks, watch);
    detail::unpack_batch<Result>(batch, watch);
    if (batch.failure) std::rethrow_exception(batch.failure);
    for (auto&& each : batch.items_as<Result>()) out.take(static_cast<Result>(std::move(each)));
  }

  dealer* ranks;
  stage_policy watch;
};

template <class S>
constexpr bool is_a_farm = false;
template <class Inner>
constexpr bool is_a_farm<farm_skeleton<Inner>> = true;

template <class Inner>
class remote_farm_skeleton : public skeleton_settings<remote_farm_skeleton<Inner>> {
  static_assert(
      !Inner::traits.gathers,
      "yoke: a window or fold in a remote_farm would see only the items that its rank happened to get: "
      "put it after the remote_farm");
  static_assert(detail::check_may_be_copied<Inner>() && detail::check_has_no_keys<Inner>());

  using served = std::conditional_t<Inner::traits.expands, drawn_whole<Inner>, Inner>;

 public:
  static constexpr stream_traits traits = Inner::traits | stream_traits{.is_remote = true};

  explicit remote_farm_skeleton(Inner inner)
      : workers_(is_a_farm<Inner> ? inner.width() : any_width), served_(std::move(inner)) {}

  [[nodiscard]] remote_farm_skeleton backlog(std::size_t batches) const {
    if (batches == 0) throw argument_error("remote_farm: a rank's backlog is at least one batch");
    return this->changed([&](remote_farm_skeleton& copy) { copy.backlog_ = batches; });
  }

  template <class In>
  void connect(remote_run& own_part, const stage_policy& outer) {
    static_assert(sendable<In> && sendable<result_of<served, In>>,
                  "yoke: a remote_farm's items and results go through cereal: give each type a default "
                  "constructor and a serialize function, or include cereal's header for it");
    const auto add_stages = [this](graph& stages, const stage_policy& watch) {
      if (is_a_farm<served> || served_.width() == any_width)
        return served_.template add_to<In>(stages, watch);
      yoke::farm(workers_, served_).template add_to<In>(stages, watch);
    };
    const auto as_one_stage = [this](const stage_policy& watch) {
      return [own = served_.template worker<In>(watch)](parcel& batch) mutable {
        detail::transform_batch<In>(own, batch);
      };
    };
    ranks_ = own_part.add_farm({unpack_batch<In>, add_stages, as_one_stage, pack_batch<result_of<served, In>>,
                                this->within(outer), backlog_, served_.asked_threads()});
  }

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    using each = result_of<served, In>;
    remote_worker<In, each> own{{}, ranks_, this->within(outer)};
    if constexpr (traits.expands) {
      return worker_chain{own, flat_map(std::identity()).worker<each>({})};
    } else {
      return own;
    }
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    using each = result_of<served, In>;
    const stage_policy watch = this->within(outer);
    stages.add_parallel({"packing", {}}, any_width,
                        [watch](parcel& batch) { detail::pack_batch<In>(batch, watch, false); });
    add_round_trip(stages, *ranks_, watch);
    stages.add_parallel({"unpacking", {}}, any_width,
                        [watch](parcel& batch) { detail::unpack_batch<each>(batch, watch); });
    if constexpr (traits.expands) flat_map(std::identity()).add_to<each>(stages, {});
  }

 private:
  std::size_t workers_;
  served served_;
  std::size_t backlog_ = 0;
  dealer* ranks_ = nullptr;  // only in a run's own copy
};

}  // namespace detail

/// Deals items to the ranks, each of which runs `inner` on its share of its machine's cores and GPUs: as it
/// is if it is a farm or can keep every core busy, and otherwise as `farm(inner)`. Results keep the input's
/// order, and a faster rank gets more. Items and results must be `sendable`.
///
/// Every rank calls `run` with the same skeleton, in which this may stand alone, in a `pipe` or in a
/// `feedback`. Rank 0 alone reads the input, runs the other stages and gets the results; elsewhere `run`
/// returns with none once rank 0's has ended. An exception from `inner` reaches `on_error` on rank 0 as a
/// `remote_error`. A run that fails on rank 0 throws on the others too: `cancelled`, or a `remote_error`.
/// Only rank 0's `options::stop` counts, and its stages have at least two threads.
///
/// Its setting `backlog(batches)` is the most batches that a rank holds at once, in place of two for each of
/// its threads and two more. A batch is one item, or as many as take a few milliseconds. Give 2 if each item
/// keeps a whole rank busy, so that no slow rank is left with a queue at the end. 0 throws `argument_error`.
template <stage Inner>
[[nodiscard]] auto remote_farm(Inner inner) {
  return detail::remote_farm_skeleton(yoke::func(std::move(inner)));
}

}  // namespace yoke
