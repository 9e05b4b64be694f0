// `hyb_cluster`: one item at a time, cut up among the cores and the GPUs.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

#include <yoke/skeletons/hybrid/detail/cluster_worker.hpp>
#include <yoke/skeletons/hybrid/hybrid_settings.hpp>

namespace yoke {

/// What `hyb_cluster` returns. Each setting returns a changed copy, and they may come in any order.
template <class Sides, class Cut = detail::natural_cut, class Join = detail::concatenate, class Sample = void>
class hybrid_cluster : public hybrid_settings<hybrid_cluster<Sides, Cut, Join, Sample>> {
 public:
  /// @cond detail
  hybrid_cluster(Sides both, detail::sharing rules, Cut cut = {}, Join joined_by = {},
                 std::shared_ptr<const Sample> sample = nullptr)
      : hybrid_settings<hybrid_cluster>(std::move(rules)),
        sides_(std::move(both)),
        cut_(std::move(cut)),
        join_(std::move(joined_by)),
        sample_(std::move(sample)) {}
  /// @endcond

  /// For any item: it has `size_of(item)` indices, and a side takes `(const Item&, index_range)`.
  template <std::copy_constructible SizeOf>
  [[nodiscard]] auto over(SizeOf size_of) const {
    return with(sides_, detail::cut_over<SizeOf>{std::move(size_of)}, join_, sample_);
  }

  /// For any item: `cut(item)` gives a vector of parts, which are dealt as by `hyb_farm`. With no join,
  /// results that are vectors are concatenated, and others come as a vector.
  template <std::copy_constructible Split>
  [[nodiscard]] auto split(Split cut) const {
    return with(sides_, detail::cut_by_user<Split>{std::move(cut)}, join_, sample_);
  }

  /// `f` gets a vector of the parts' results, in order, after the item if it takes two arguments.
  template <std::copy_constructible F>
  [[nodiscard]] auto join(F f) const {
    return with(sides_, cut_, std::move(f), sample_);
  }

  /// Combines neighbouring results with the associative `op(left, right)` as they come, one call at a time,
  /// so that memory does not grow with the item. On the cores alone, floating-point results repeat from run
  /// to run. An empty item gives what the CPU side gives for an empty part. A `split` into no parts gives 0
  /// for a sum by `plus`, and otherwise throws `argument_error`.
  template <std::copy_constructible Op>
  [[nodiscard]] auto reduce(Op op) const {
    return with(sides_, cut_, detail::reduce_with<Op>{std::move(op)}, sample_);
  }

  /// Fixed shares: one part for each worker, by `divide`. `cpu_over_gpu` is the time of a chunk on one core
  /// over its time on a GPU. Throws `argument_error` unless both are positive.
  [[nodiscard]] auto ratio(std::uint64_t chunk, double cpu_over_gpu) const {
    detail::check_cut_rule(chunk, cpu_over_gpu);
    return with(sides_, cut_, join_, std::shared_ptr<const void>()).cut_once({chunk, cpu_over_gpu});
  }

  /// As `ratio`, but each run first measures both numbers, by running parts of `sample` on a core and on a
  /// GPU and discarding their results.
  template <std::copy_constructible Item>
  [[nodiscard]] auto profile_on(Item sample) const {
    return with(sides_, cut_, join_, std::make_shared<const Item>(std::move(sample))).cut_once({});
  }

  /// @cond detail
  template <class In>
  [[nodiscard]] auto worker(const detail::stage_policy& outer) const {
    return detail::make_worker<In>(start<In>(outer), this->within(outer));
  }

  template <class In>
  void add_to(detail::graph& stages, const detail::stage_policy& outer) const {
    auto step = start<In>(outer);
    const detail::scheduler& workers = step.workers();
    stages.add_waiting(
        this->within(outer).label(kind),
        [one = detail::make_worker<In>(std::move(step), this->within(outer))](detail::parcel& batch) mutable {
          detail::transform_batch<In>(one, batch, batch.limits);
        },
        workers);
  }
  /// @endcond

 private:
  friend hybrid_settings<hybrid_cluster>;

  static constexpr std::string_view kind = "hyb_cluster";

  template <class In>
  [[nodiscard]] detail::cluster_worker<In, Sides, Cut, Join> start(const detail::stage_policy& outer) const {
    detail::cluster_worker<In, Sides, Cut, Join> made(
        sides_, this->template rules_of_run<In>(this->within(outer).label(kind)), cut_, join_);
    if constexpr (!std::is_void_v<Sample>) {
      static_assert(std::convertible_to<const Sample&, In>,
                    "yoke: profile_on takes an item like the stream's");
      made.calibrate(*sample_);
    }
    return made;
  }

  template <class, class, class, class>
  friend class hybrid_cluster;

  template <class NewSides, class NewCut, class NewJoin, class NewSample>
  [[nodiscard]] auto with(NewSides both, NewCut cut, NewJoin joined_by,
                          std::shared_ptr<const NewSample> sample) const {
    hybrid_cluster<NewSides, NewCut, NewJoin, NewSample> made(std::move(both), this->rules_, std::move(cut),
                                                              std::move(joined_by), std::move(sample));
    made.own_stage_policy = this->own_stage_policy;
    return made;
  }

  template <class NewSides>
  [[nodiscard]] auto with_sides(NewSides both) const {
    return with(std::move(both), cut_, join_, sample_);
  }

  [[nodiscard]] hybrid_cluster cut_once(detail::cut_rule cut) const {
    return this->with_rules([&](detail::sharing& rules) {
      rules.how = detail::sharing::method::one_cut;
      rules.cut = cut;
    });
  }

  Sides sides_;
  Cut cut_;
  Join join_;
  std::shared_ptr<const Sample> sample_;
};

/// Cuts each item into parts and runs them on the cores and the GPUs at once, learning how to cut so that all
/// finish together. Workers are as in `hyb_farm`.
///
/// A side takes a `std::span<const T>` of a vector, or an absolute sub-range of an `index_range`, and returns
/// a vector; these are concatenated in order. An empty item gives one empty result.
template <stage Cpu, stage Gpu>
[[nodiscard]] auto hyb_cluster(Cpu cpu, Gpu gpu) {
  auto both = detail::make_sides(std::move(cpu), std::move(gpu));
  detail::sharing rules = both.default_rules();
  return hybrid_cluster<decltype(both)>(std::move(both), std::move(rules));
}

/// One body for both sides. Its kernels run on the worker's own processor, `this_device()`. `cluster(f)` of a
/// portable function needs no kernel: a part's elements go to a GPU in one launch.
template <stage Body>
[[nodiscard]] auto hyb_cluster(Body body) {
  Body copy = body;
  return yoke::hyb_cluster(std::move(body), std::move(copy));
}

}  // namespace yoke
