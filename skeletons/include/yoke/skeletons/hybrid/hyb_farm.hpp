// `hyb_farm`: whole items, each on a core or on a GPU.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <yoke/skeletons/hybrid/detail/launching_worker.hpp>
#include <yoke/skeletons/hybrid/hybrid_settings.hpp>
#include <yoke/skeletons/stream/flat_map.hpp>

namespace yoke {

namespace detail {

/// Whether it is a `hyb_farm` that launches batches of `In`.
template <class S, class In>
constexpr bool is_launching_farm = false;
template <class Sides, class In>
constexpr bool is_launching_farm<hybrid_farm<Sides>, In> = launches_batches<In, Sides>;

/// The skeleton, as it behaves inside another with that policy.
template <class S>
S inside(const stage_policy& outer, S inner) {
  inner.own_stage_policy = inner.own_stage_policy.within(outer);
  return inner;
}

}  // namespace detail

/// What `hyb_farm` returns. Its settings are those of its bases.
template <class Sides>
class hybrid_farm : public hybrid_settings<hybrid_farm<Sides>> {
 public:
  /// @cond detail
  static constexpr detail::stream_traits traits = Sides::traits;

  hybrid_farm(Sides both, detail::sharing rules)
      : hybrid_settings<hybrid_farm>(std::move(rules)), sides_(std::move(both)) {}

  template <class In>
  [[nodiscard]] auto worker(const detail::stage_policy& outer) const {
    if constexpr (traits.expands) {
      return detail::worker_chain{
          start<In>(outer), flat_map(std::identity()).worker<detail::hybrid_farm_result<In, Sides>>({})};
    } else {
      return start<In>(outer);
    }
  }

  template <class In>
  void add_to(detail::graph& stages, const detail::stage_policy& outer) const {
    if (detail::launches_batches<In, Sides>) stages.allow_for_launches();
    stages.add_asynchronous(this->within(outer).label(kind), start<In>(outer).as_stage());
    if constexpr (traits.expands)
      flat_map(std::identity()).add_to<detail::hybrid_farm_result<In, Sides>>(stages, {});
  }

  /// Adds this and the next as one stage, with one kernel, unless the user has said how to share either.
  template <class In, class Next>
    requires detail::launches_batches<In, Sides> &&
             detail::is_launching_farm<Next, detail::result_of<hybrid_farm, In>>
  bool add_fused(detail::graph& stages, const detail::stage_policy& outer, const Next& next) const {
    if (!may_fuse_with(next)) return false;
    fused_with(next).template add_to<In>(stages, outer);
    return true;
  }

  template <class In, class Next, class Rest>
    requires detail::launches_batches<In, Sides> &&
             detail::is_launching_farm<Next, detail::result_of<hybrid_farm, In>>
  bool add_fused(detail::graph& stages, const detail::stage_policy& outer,
                 const detail::pipe_skeleton<Next, Rest>& later) const {
    if (!may_fuse_with(later.first())) return false;
    yoke::pipe(fused_with(detail::inside(later.own_stage_policy, later.first())),
               detail::inside(later.own_stage_policy, later.rest()))
        .template add_to<In>(stages, outer);
    return true;
  }
  /// @endcond

 private:
  friend hybrid_settings<hybrid_farm>;

  static constexpr std::string_view kind = "hyb_farm";

  template <class NewSides>
  [[nodiscard]] auto with_sides(NewSides both) const {
    hybrid_farm<NewSides> made(std::move(both), this->rules_);
    made.own_stage_policy = this->own_stage_policy;
    return made;
  }

  template <class In>
  [[nodiscard]] auto start(const detail::stage_policy& outer) const {
    const detail::stage_policy watch = this->within(outer);
    const detail::sharing rules = this->template rules_of_run<In>(watch.label(kind));
    if constexpr (detail::launches_batches<In, Sides>) {
      return detail::launching_farm_worker<In, Sides>(sides_, rules, watch);
    } else {
      return detail::hybrid_farm_worker<In, Sides>(sides_, rules, watch);
    }
  }

  template <class>
  friend class hybrid_farm;

  [[nodiscard]] bool may_fuse_with(const auto& next) const {
    return this->rules_.is_left_to_yoke() && next.rules_.is_left_to_yoke();
  }

  [[nodiscard]] auto fused_with(const auto& next) const {
    const auto in_turn = [&](const auto& own, const auto& theirs) {
      return yoke::pipe(detail::inside(this->own_stage_policy, own),
                        detail::inside(next.own_stage_policy, theirs));
    };
    auto both =
        detail::make_sides(in_turn(sides_.cpu, next.sides_.cpu), in_turn(sides_.gpu, next.sides_.gpu));
    hybrid_farm<decltype(both)> made(std::move(both), {});
    made.own_stage_policy = this->own_stage_policy.named_with(next.own_stage_policy);
    return made;
  }

  Sides sides_;
};

/// Each item goes to the side where it will finish first, as learnt from the items before it, and results
/// keep the input's order. Both sides take the same item and return the same type.
///
/// A CPU worker is one core with its own copy of `cpu`. A GPU worker has two threads, each with its own copy
/// of `gpu` and its own stream, so that one item's copies overlap another's kernel. A `flat_map` in a side
/// is drawn to its end on that processor, so all of one item's results are held at once.
template <stage Cpu, stage Gpu>
[[nodiscard]] auto hyb_farm(Cpu cpu, Gpu gpu) {
  auto both = detail::make_sides(std::move(cpu), std::move(gpu));
  detail::sharing rules = both.default_rules();
  return hybrid_farm(std::move(both), std::move(rules));
}

/// One body for both sides. Its kernels run on the worker's own processor, `this_device()`.
///
/// A side that is a portable function, or a `pipe` of them, needs no kernel: many items go to a GPU in one
/// launch, and a core takes them in a vector loop. The cores may then do again what a GPU failed at, and
/// weights are not used. Neighbours in a `pipe` that are both such farms become one, unless either has
/// `workers`, `round_robin` or `record`.
template <stage Body>
[[nodiscard]] auto hyb_farm(Body body) {
  Body copy = body;
  return yoke::hyb_farm(std::move(body), std::move(copy));
}

}  // namespace yoke
