// `flat_map`: any number of results for an item.
#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <utility>

#include <yoke/skeletons/stream/detail/expansion.hpp>
#include <yoke/skeletons/stream/detail/reader.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class In, class F>
class flat_map_worker {
  using range = decltype(detail::call(std::declval<F&>(), std::declval<In&>()));
  static_assert(std::ranges::input_range<range>,
                "yoke: a flat_map's function must return a range; for one result an item, use func");

 public:
  using result = std::ranges::range_value_t<range>;
  static_assert(detail::check_outlives<In, result>());

  flat_map_worker(F f, stage_policy watch) : f_(std::move(f)), watch_(std::move(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {
    const auto open = [&] { return &open_.get().emplace(std::move(item), f_); };
    if (watch_.attempt(out.position, open)) drain(out, false);
  }

  template <class Out>
  bool drain(const Out& out, bool /*at_end*/) {
    const std::stop_token& stop = current_context().stop;
    for (std::optional<open_range>& open = open_.get(); open;) {
      if (out.is_full()) return false;
      throw_if_stopped(stop);
      auto drawn = watch_.attempt(out.position, [&] { return open->next(); });
      if (drawn && *drawn) {
        detail::refuse_view_into(open->item, **drawn);
        out.take(**std::move(drawn));
      } else {
        open.reset();
      }
    }
    return true;
  }

  [[nodiscard]] F& callable() noexcept { return f_; }

  [[nodiscard]] bool is_like(const flat_map_worker& original) const
    requires shows_its_state<F>
  {
    return (open_.peek() == nullptr || !*open_.peek()) && detail::is_unchanged(f_, original.f_);
  }

 private:
  // The range may be a view of the item, so neither moves.
  struct open_range : immovable {
    open_range(In given, F& f)
        : item(std::move(given)), all(detail::call(f, item)), at(std::ranges::begin(all)) {}

    std::optional<result> next() {
      if (std::exchange(has_begun, true)) ++at;
      if (at == std::ranges::end(all)) return std::nullopt;
      return std::optional<result>(std::in_place, detail::element_at<range>(at));
    }

    In item;
    range all;
    std::ranges::iterator_t<range> at;
    bool has_begun = false;
  };

  F f_;
  stage_policy watch_;
  run_state<std::optional<open_range>> open_;
};

template <class F>
class flat_map_skeleton : public skeleton_settings<flat_map_skeleton<F>> {
 public:
  static constexpr stream_traits traits = ending_traits<F> | stream_traits{.expands = true};

  explicit flat_map_skeleton(F f) : f_(std::move(f)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    return detail::with_ending<F>(flat_map_worker<In, F>(f_, this->within(outer)), this->within(outer));
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    detail::add_serial_expanding<In>(stages, this->within(outer).label("flat_map"), worker<In>(outer));
  }

 private:
  F f_;
};

}  // namespace detail

/// Passes on each element of the range `f(item)`. It is drawn only as the stream has room, so it may be long
/// or endless. The range may be a view of the item, which lives until it ends; elements that are views into
/// it are refused. `f` may have `at_end()`, as in `func`.
template <std::copy_constructible F>
[[nodiscard]] auto flat_map(F f) {
  return detail::flat_map_skeleton<F>(std::move(f));
}

}  // namespace yoke
