// `batch`: items in vectors, with a bound on how long one waits.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/detail/expansion.hpp>
#include <yoke/skeletons/stream/detail/keys.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {
namespace detail {

/// Tagged items go into batches of their own key.
template <class In>
class batch_worker {
  using key = typename tags<In>::key;
  using items = std::vector<typename tags<In>::bare>;

 public:
  using result = tagged_like<In, items>;

  batch_worker(std::size_t size, double seconds) : size_(size), seconds_(seconds) {}

  template <class Out>
  void push(In item, const Out& out) {
    auto& [by_key, by_age] = open_.get();
    const auto [at, is_new] = by_key.try_emplace(tags<In>::key_of(item));
    if (is_new) at->second = by_age.insert(by_age.end(), {&at->first, seconds_now() + seconds_});
    at->second->held.push_back(std::move(tags<In>::bare_of(item)));
    if (at->second->held.size() == size_) close(at->second, out);
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    while (due() != never_due && (at_end || due() <= expired_until_)) {
      if (out.is_full()) return false;
      close(open_.get().by_age.begin(), out);
    }
    return true;
  }

  [[nodiscard]] double due() const noexcept {
    return open_.peek() == nullptr || open_.peek()->by_age.empty() ? never_due
                                                                   : open_.peek()->by_age.front().due;
  }

  void expire(double now) noexcept { expired_until_ = now; }

 private:
  struct open_batch {
    const key* name;
    double due;
    items held{};
  };
  using place = typename std::list<open_batch>::iterator;

  struct open_batches {
    key_table<key, place> by_key;
    std::list<open_batch> by_age;
  };

  template <class Out>
  void close(place own, const Out& out) {
    auto& [by_key, by_age] = open_.get();
    result full = tags<In>::put_on(*own->name, std::move(own->held));
    by_key.erase(by_key.find(*own->name));
    by_age.erase(own);
    out.take(std::move(full));
  }

  std::size_t size_;
  double seconds_;
  double expired_until_ = 0;
  run_state<open_batches> open_;
};

class batch_skeleton : public skeleton_settings<batch_skeleton> {
 public:
  static constexpr stream_traits traits{.expands = true, .gathers = true, .has_end = true, .has_clock = true};
  static constexpr bool takes_tags = true;

  batch_skeleton(std::size_t size, double seconds) : size_(size), seconds_(std::min(seconds, longest_wait)) {
    if (size == 0) throw argument_error("batch: the size must be at least 1");
    if (!(seconds >= 0)) throw argument_error("batch: the wait must be 0 or more");
  }

  template <class In>
  [[nodiscard]] batch_worker<In> worker(const stage_policy& /*outer*/) const {
    return {size_, seconds_};
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    detail::add_serial_expanding<In>(stages, within(outer).label("batch"), worker<In>(outer));
  }

  [[nodiscard]] batch_skeleton for_all_keys(std::size_t /*workers*/, const auto& /*convert*/) const {
    return *this;
  }

 private:
  static constexpr double longest_wait = 1e9;  // seconds, which a condition variable can still count

  std::size_t size_;
  double seconds_;
};

}  // namespace detail

/// Gives the items in order, in `std::vector`s of `size`. One that is not full goes when its first item has
/// waited for `longest_wait`, or when the input ends. What it holds does not count against
/// `options::max_in_flight`. In a keyed farm each key has its own. Throws `argument_error` for a size of 0 or
/// a negative wait.
[[nodiscard]] inline auto batch(std::size_t size, std::chrono::duration<double> longest_wait) {
  return detail::batch_skeleton(size, longest_wait.count());
}

}  // namespace yoke
