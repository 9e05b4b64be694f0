// What `farm(s).by_key(key_of)` returns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <yoke/skeletons/stream/detail/expansion.hpp>
#include <yoke/skeletons/stream/detail/keyed_stage.hpp>
#include <yoke/skeletons/stream/pipe.hpp>

namespace yoke::detail {

/// A farm with no name of its own goes by its worker's.
inline stage_label label_of_farm(const skeleton_base& whole, const skeleton_base& inner,
                                 const stage_policy& outer) {
  return whole.own_stage_policy.within(inner.own_stage_policy).within(outer).label("farm");
}

template <class Inner, class KeyOf>
class keyed_farm;

/// A stage with no clock, for the tagged items of one key.
template <class Inner>
class tagged_skeleton : public skeleton_settings<tagged_skeleton<Inner>> {
 public:
  static constexpr stream_traits traits = Inner::traits;

  explicit tagged_skeleton(Inner inner) : inner_(std::move(inner)) {
    this->own_stage_policy = inner_.own_stage_policy;
  }

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    return tagged_worker<decltype(In::key), worker_of<Inner, decltype(In::item)>>(
        inner_.template worker<decltype(In::item)>(outer));
  }

  [[nodiscard]] std::size_t width() const noexcept { return inner_.width(); }

 private:
  Inner inner_;
};

/// Other skeletons refuse a clock inside them, with a message of their own.
template <class S>
concept shares_clocks = S::traits.has_clock && S::takes_tags;

/// A skeleton for tagged items that does what a copy of `inner` for each key would, but with shared clocks.
template <class Inner>
auto for_all_keys(const Inner& inner, std::size_t workers) {
  if constexpr (shares_clocks<Inner>) {
    return inner.for_all_keys(workers,
                              [workers](const auto& part) { return detail::for_all_keys(part, workers); });
  } else {
    return keyed_farm<tagged_skeleton<Inner>, read_tag>(workers, tagged_skeleton(inner), {});
  }
}

/// A quick function with no state, which a recording does not show as a stage.
template <class F>
struct side_step : func_skeleton<F> {
  explicit side_step(F f) : func_skeleton<F>(std::move(f)) {}

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    stages.add_step([original = this->template worker<In>(outer)](parcel& batch) {
      auto own = original;
      detail::transform_batch<In>(own, batch, batch.limits);
    });
  }
};

/// The stages, as the whole of a keyed farm. `untag` gives the farm's result for a tagged one.
template <class Inner, class KeyOf, class Untag>
auto between_tags(const Inner& inner, std::size_t workers, const KeyOf& key_of, Untag untag) {
  return yoke::pipe(side_step(put_tag<KeyOf>{key_of}), detail::for_all_keys(inner, workers),
                    side_step(untag));
}

template <class Inner, class KeyOf>
class keyed_farm : public skeleton_settings<keyed_farm<Inner, KeyOf>> {
 public:
  static constexpr stream_traits traits = Inner::traits | stream_traits{.has_keys = true};
  static constexpr bool takes_tags = true;

  keyed_farm(std::size_t workers, Inner inner, KeyOf key_of)
      : workers_(workers), inner_(std::move(inner)), key_of_(std::move(key_of)) {}

  /// The input's order is one of those that this allows.
  [[nodiscard]] keyed_farm unordered() const { return *this; }

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    if constexpr (is_taken_apart) {
      return taken_apart().template worker<In>(outer);
    } else {
      return keyed_worker<In, KeyOf, worker_of<Inner, In>>(
          key_of_, inner_.template worker<In>(this->within(outer)), this->within(outer));
    }
  }

  // A key whose results are still being drawn would hold up its partition, so keys that expand take turns.
  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    const stage_label label = detail::label_of_farm(*this, inner_, outer);
    if constexpr (is_taken_apart) {
      taken_apart().template add_to<In>(stages, outer);
    } else if constexpr (traits.expands) {
      detail::add_serial_expanding<In>(stages, label, worker<In>(outer));
    } else {
      detail::add_keyed<In>(stages, label, worker<In>(outer), std::min(workers_, 2 * stages.threads()));
    }
  }

  [[nodiscard]] auto for_all_keys(std::size_t /*workers*/, const auto& convert) const {
    return convert(taken_apart());
  }

  [[nodiscard]] std::size_t width() const noexcept {
    return std::min(workers_ * inner_.width() + 1, any_width);
  }

  [[nodiscard]] std::size_t asked_threads() const noexcept {
    return traits.expands || workers_ == any_width ? 0 : workers_;
  }

 private:
  static constexpr bool is_taken_apart = shares_clocks<Inner>;

  [[nodiscard]] auto taken_apart() const {
    auto stages = detail::between_tags(inner_, workers_, key_of_, remove_tag());
    stages.own_stage_policy = this->own_stage_policy;
    return stages;
  }

  std::size_t workers_;
  Inner inner_;
  KeyOf key_of_;
};

}  // namespace yoke::detail
