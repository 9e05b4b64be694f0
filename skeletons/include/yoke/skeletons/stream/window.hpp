// `window`: runs of neighbouring items.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class In, bool MayOverlap>
class window_worker {
 public:
  using result = std::vector<In>;

  window_worker(std::size_t size, std::size_t step) : size_(size), step_(step) {
    if (!std::copy_constructible<In> && step < size)
      throw argument_error("window: windows that overlap need items that can be copied");
  }

  template <class Out>
  void push(In item, const Out& out) {
    if (to_skip_ != 0) {
      --to_skip_;
      return;
    }
    std::vector<In>& held = held_.get();
    held.push_back(std::move(item));
    if (held.size() < size_) return;

    std::vector<In> full = std::exchange(held, {});
    held.reserve(size_);
    if constexpr (MayOverlap && std::copy_constructible<In>) {
      for (std::size_t i = step_; i < size_; ++i) held.push_back(full[i]);
    }
    to_skip_ = step_ - std::min(step_, size_);
    out.take(std::move(full));
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    if (!MayOverlap && at_end && !held_.get().empty()) out.take(std::exchange(held_.get(), {}));
    return true;
  }

  [[nodiscard]] bool is_like(const window_worker& /*original*/) const noexcept {
    return to_skip_ == 0 && (held_.peek() == nullptr || held_.peek()->empty());
  }

 private:
  std::size_t size_;
  std::size_t step_;
  std::size_t to_skip_ = 0;
  run_state<std::vector<In>> held_;
};

template <bool MayOverlap>
class window_skeleton : public serial_skeleton<window_skeleton<MayOverlap>> {
 public:
  static constexpr stream_traits traits{.gathers = true, .has_end = !MayOverlap};

  window_skeleton(std::size_t size, std::size_t step) : size_(size), step_(step) {
    if (size == 0 || step == 0) throw argument_error("window: the size and the step must be at least 1");
  }

  template <class In>
  [[nodiscard]] window_worker<In, MayOverlap> worker(const stage_policy& /*outer*/) const {
    return {size_, step_};
  }

 private:
  std::size_t size_;
  std::size_t step_;
};

}  // namespace detail

/// A `std::vector` of `size` neighbouring items, starting at every `step`-th. Only full windows come out,
/// each with the position of its last item. Throws `argument_error` if either number is 0.
[[nodiscard]] inline auto window(std::size_t size, std::size_t step) {
  return detail::window_skeleton<true>(size, step);
}

/// Cuts the stream into windows that neither overlap nor leave gaps, and so never copy or lose an item. A
/// last one that is short comes when the input ends, and its position is the number of input items.
[[nodiscard]] inline auto window(std::size_t size) { return detail::window_skeleton<false>(size, size); }

}  // namespace yoke
