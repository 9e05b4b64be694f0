// Telling a user's callable that the input has ended, and passing on what it still holds.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/split_join.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke::detail {

template <class F>
concept awaits_the_end = requires(F& f) { f.at_end(); };

/// Of a stage that calls an `F`.
template <class F>
constexpr stream_traits ending_traits{.gathers = awaits_the_end<F>, .has_end = awaits_the_end<F>};

template <class Result, awaits_the_end F>
std::vector<Result> last_results_of(F& f) {
  using given = std::remove_cvref_t<decltype(f.at_end())>;
  std::vector<Result> all;
  if constexpr (std::is_void_v<given>) {
    f.at_end();
  } else if constexpr (std::same_as<given, Result>) {
    all.push_back(f.at_end());
  } else if constexpr (std::same_as<given, std::optional<Result>>) {
    if (given last = f.at_end()) all.push_back(*std::move(last));
  } else {
    static_assert(
        requires { requires std::same_as<std::ranges::range_value_t<given>, Result>; },
        "yoke: at_end() returns void, one of the stage's results, an optional one or a range of them");
    return detail::to_vector(f.at_end());
  }
  return all;
}

/// A worker whose `callable()` has `at_end`.
template <class Worker>
class ending_worker {
 public:
  using result = typename Worker::result;

  ending_worker(Worker worker, stage_policy watch) : worker_(std::move(worker)), watch_(std::move(watch)) {}

  template <class In, class Out>
  void push(In item, const Out& out) {
    worker_.push(std::move(item), out);
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    if (!worker_.drain(out, false)) return false;
    if (!at_end) return true;
    std::vector<result>& last = last_.get([&] {
      const auto ask = [&] { return detail::last_results_of<result>(worker_.callable()); };
      return watch_.attempt(out.position, ask).value_or(std::vector<result>());
    });
    while (given_ != last.size()) {
      if (out.is_full()) return false;
      out.take(parcel::take<result>(last.begin(), given_++));
    }
    return true;
  }

 private:
  Worker worker_;
  stage_policy watch_;
  run_state<std::vector<result>> last_;
  std::size_t given_ = 0;
};

/// The worker, told of the end if its callable is an `F` that wants that.
template <class F, class Worker>
auto with_ending(Worker worker, [[maybe_unused]] const stage_policy& watch) {
  if constexpr (awaits_the_end<F>) {
    return ending_worker<Worker>(std::move(worker), watch);
  } else {
    return worker;
  }
}

}  // namespace yoke::detail
