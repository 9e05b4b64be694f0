// `orbit`: all that an item leads to.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/detail/earliest_failure.hpp>
#include <yoke/skeletons/stream/detail/keys.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

/// A search by breadth. Threads follow a stretch of the members at once, and drop what was known before it.
/// One thread then adds the rest in order, so the result does not depend on timing.
template <class In, class Next>
class orbit_search {
  static_assert(
      requires(Next& next, const In& item) {
        requires std::ranges::input_range<decltype(std::invoke(next, item))>;
      }, "yoke: an orbit's `next` takes an item, by value or const reference, and returns a range of them");

  static constexpr std::size_t longest_stretch = 16384;

 public:
  orbit_search(const In& start, copies<Next>& workers) : workers_(&workers) { add(start); }

  std::vector<In> all() && {
    for (std::size_t done = 0; done < members_.size();) {
      const index_range stretch{done, std::min(members_.size(), done + longest_stretch)};
      for (std::vector<In>& some : follow(stretch)) {
        for (auto&& each : some) add(std::move(each));
      }
      done = stretch.last;
    }
    return std::move(members_);
  }

 private:
  void add(In found) {
    if (known_.try_emplace(found).second) members_.push_back(std::move(found));
  }

  [[nodiscard]] std::vector<std::vector<In>> follow(index_range stretch) const {
    std::vector<std::vector<In>> found(stretch.size());
    const context& run = current_context();
    earliest_failure failed;
    const auto follow_some = [&](std::size_t next, std::size_t last) {
      std::vector<In>& unknown = found[next];
      try {
        workers_->with_one([&](Next& one) {
          for (; next < last && failed.allows(next); ++next) {
            throw_if_stopped(run.stop);
            const In& member = members_[stretch.first + next];
            for (auto&& each : std::invoke(one, member)) {
              In item(std::forward<decltype(each)>(each));
              if (!known_.contains(item)) unknown.push_back(std::move(item));
            }
          }
        });
      } catch (...) {
        failed.note(next, std::current_exception());
      }
    };
    stretch.size() == 1 ? follow_some(0, 1) : detail::parallel_ranges(run, stretch.size(), follow_some);
    if (failed.thrown()) std::rethrow_exception(failed.thrown());
    return found;
  }

  copies<Next>* workers_;
  std::vector<In> members_;
  key_table<In, nothing> known_;
};

template <class Next>
class orbit_skeleton : public serial_skeleton<orbit_skeleton<Next>> {
 public:
  static constexpr std::string_view stage_kind = "orbit";

  explicit orbit_skeleton(Next next) : next_(std::move(next)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    auto step = [workers = copies(next_)](In& item, const auto& /*position*/) mutable {
      return orbit_search<In, Next>(item, workers).all();
    };
    return detail::make_worker<In>(std::move(step), this->within(outer));
  }

  [[nodiscard]] static std::size_t width() noexcept { return any_width; }

 private:
  Next next_;
};

}  // namespace detail

/// For each item, a `std::vector` of it and of all that can be reached from it through the ranges `next(x)`,
/// each once, in the order of a search by breadth. Copies of `next` run in parallel, and see each member
/// once. Items are copied, and need a `std::hash` or an `operator<=>`.
template <std::copy_constructible Next>
[[nodiscard]] auto orbit(Next next) {
  return detail::orbit_skeleton<Next>(std::move(next));
}

}  // namespace yoke
