// `run`: a range of items through a skeleton.
#pragma once

#include <concepts>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/reader.hpp>
#include <yoke/skeletons/stream/detail/run_scope.hpp>
#include <yoke/skeletons/stream/func.hpp>
#include <yoke/skeletons/stream/options.hpp>

namespace yoke {

/// Takes every item of `input` through `work`, and gives the results to `sink`: one at a time, in input
/// order, on any of the run's threads. Memory is bounded however long the input is.
///
/// Items are copied from the input, or moved if it is a container passed with `std::move`. The first
/// exception from the input, a stage or the sink stops the run, destroys every item and reaches the caller
/// with its type.
template <stage Work, std::ranges::input_range Input, class Sink>
  requires(!std::same_as<std::remove_cvref_t<Sink>, options>)
void run(Work work, Input&& input, Sink&& sink,
         const options& settings = {}) {  // NOLINT(*-missing-std-forward)
  using item = std::ranges::range_value_t<Input>;
  using result = detail::result_of<detail::skeleton_for<Work>, item>;
  const auto whole = func(std::move(work));

  detail::run_scope scope(settings, whole.width() + 1);
  const std::stop_token& stop = scope.place().stop;
  detail::throw_if_stopped(stop);
  detail::reader<Input> source(input);
  const auto deliver = [&](result&& value) {
    detail::throw_if_stopped(stop);
    detail::call(sink, value);
  };

  if (scope.place().helpers == nullptr) {
    auto worker = whole.template worker<item>();
    while (source.has_more()) {
      detail::throw_if_stopped(stop);
      deliver(worker(source.take()));
    }
    return;
  }
  const auto add_stages = [&](detail::graph& stages) {
    whole.template add_to<item>(stages);
    stages.add_serial([&](detail::payload& results) {
      for (auto&& value : results.as<std::vector<result>>()) deliver(std::move(value));
    });
  };
  detail::run_graph(scope, [&](std::size_t& size) { return source.take_batch(size); }, add_stages);
}

/// The same, but returns the results in a `std::vector`, or nothing if the last stage returns `void`.
template <stage Work, std::ranges::input_range Input>
auto run(Work work, Input&& input, const options& settings = {}) {
  using result = detail::result_of<detail::skeleton_for<Work>, std::ranges::range_value_t<Input>>;
  if constexpr (std::same_as<result, detail::nothing>) {
    yoke::run(std::move(work), std::forward<Input>(input), [](result) {}, settings);
  } else {
    std::vector<result> results;
    if constexpr (std::ranges::sized_range<Input>)
      results.reserve(static_cast<std::size_t>(std::ranges::size(input)));
    const auto collect = [&](result&& value) { results.push_back(std::move(value)); };
    yoke::run(std::move(work), std::forward<Input>(input), collect, settings);
    return results;
  }
}

}  // namespace yoke
