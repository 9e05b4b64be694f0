// `run`: a range of items through a skeleton.
#pragma once

#include <concepts>
#include <exception>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/scheduler/options.hpp>
#include <yoke/skeletons/stream/detail/drive.hpp>
#include <yoke/skeletons/stream/detail/reader.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

/// The next item may be long in coming, so the caller reads and the run goes on beside it, as a live stream.
template <class Input, class Work, class Sink>
void run_single_pass(const Work& work, Input& input, Sink& sink, const options& settings) {
  inlet<std::ranges::range_value_t<Input>> items;
  throw_if_stopped(settings.stop);
  items.start(settings, detail::needs_of(work),
              [&](run_scope& scope) { detail::drive_inlet(scope, work, sink, items); });
  try {
    for (auto at = std::ranges::begin(input); at != std::ranges::end(input); ++at) {
      if (!items.add(detail::element_at<Input>(at), true) || !items.await_room()) break;
    }
  } catch (...) {
    items.close(std::current_exception());
  }
  items.finish();
}

template <class Input, class Work, class Sink>
void run_here(const Work& whole, Input& input, Sink& sink, const options& settings) {
  using item = std::ranges::range_value_t<Input>;
  if constexpr (!std::ranges::forward_range<Input>) {
    if (detail::plan_threads(settings, detail::needs_of(whole)).has_pool())
      return detail::run_single_pass<Input>(whole, input, sink, settings);
  }
  // NOLINTNEXTLINE(misc-const-correctness): a graph changes it
  run_scope scope(settings, detail::needs_of(whole));
  throw_if_stopped(scope.place().stop);
  if constexpr (std::ranges::forward_range<Input>) {
    if (scope.place().pool != nullptr) {
      reader<Input> items(input);
      return detail::drive_graph<item>(scope, whole, sink, items);
    }
  }
  detail::drive_alone<item>(whole, sink, [&](const auto& push, const auto& /*catch_up*/) {
    for (auto at = std::ranges::begin(input); at != std::ranges::end(input); ++at)
      push(detail::element_at<Input>(at));
  });
}

/// In remote_farm.hpp. It calls `lead` on rank 0 alone.
template <class In, class Work>
void run_on_ranks(Work& work, const options& settings, function_ref<void(const options&)> lead);

}  // namespace detail

/// Takes every item of `input` through `work`, and gives the results to `sink`: one at a time, in input
/// order, on any of the run's threads. Memory is bounded however long the input is.
///
/// Items are copied from the input, or moved if it is a container passed with `std::move`. An exception
/// from the input, a stage or the sink ends the run as it would end a loop: the sink gets every result before
/// it, the other items are destroyed, and the caller gets the earliest item's exception with its type.
template <stage Work, std::ranges::input_range Input, class Sink>
  requires(!std::same_as<std::remove_cvref_t<Sink>, options>)
void run(Work work, Input&& input, Sink&& sink,
         const options& settings = {}) {  // NOLINT(*-missing-std-forward)
  using item = std::ranges::range_value_t<Input>;
  auto whole = yoke::func(std::move(work));
  if constexpr (decltype(whole)::traits.is_remote) {
    detail::run_on_ranks<item>(whole, settings,
                               [&](const options& own) { detail::run_here<Input>(whole, input, sink, own); });
  } else {
    detail::run_here<Input>(whole, input, sink, settings);
  }
}

/// The same, but returns the results in a `std::vector`, or nothing if the last stage returns `void`.
template <stage Work, std::ranges::input_range Input>
auto run(Work work, Input&& input, const options& settings = {}) {
  using result = detail::result_of<detail::skeleton_for<Work>, std::ranges::range_value_t<Input>>;
  if constexpr (std::same_as<result, detail::nothing>) {
    yoke::run(std::move(work), std::forward<Input>(input), [](result) {}, settings);
  } else {
    std::vector<result> results;
    if constexpr (std::ranges::sized_range<Input> && detail::skeleton_for<Work>::traits.keeps_count())
      results.reserve(static_cast<std::size_t>(std::ranges::size(input)));
    const auto collect = [&](result&& value) { results.push_back(std::move(value)); };
    yoke::run(std::move(work), std::forward<Input>(input), collect, settings);
    return results;
  }
}

}  // namespace yoke
