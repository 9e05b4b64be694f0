// `time_window` and `session_window`: items grouped by the times that they carry.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/stream/keyed_farm.hpp>
#include <yoke/skeletons/stream/windows/partitioned.hpp>

namespace yoke {

/// What a window gives after `by_key`.
template <class Key, class Time, class Value>
struct keyed_window {
  Key key;      ///< That of its items.
  Time begin;   ///< The first time that it covers.
  Time end;     ///< The first that it does not.
  Value value;  ///< As in `timed_window`.

  /// Whether all four are equal.
  friend bool operator==(const keyed_window&, const keyed_window&) = default;
};

/// A `std::chrono::duration`.
template <class T>
concept time_span = detail::is_duration<T>;

namespace detail {

struct show_key {
  template <class Key, class Time, class Value>
  keyed_window<Key, Time, Value> operator()(tagged_item<Key, timed_window<Time, Value>> own) const {
    return {std::move(own.key), own.item.begin, own.item.end, std::move(own.item.value)};
  }
};

}  // namespace detail

/// What `time_window` and `session_window` return. Each setting returns a changed copy.
///
/// The *watermark* is the latest time that has been seen, less the lateness. A window closes when the
/// watermark reaches its end, or when the input ends. It then gives a `timed_window`, with the position of
/// the item that closed it. Windows leave in the order of their ends, and empty ones do not. They depend on
/// the input alone.
///
/// In a keyed farm each key has its own windows, and all have one watermark. The window's functions may then
/// be called on several threads at once, apart from the late handler.
template <class Settings>
class windows_by_time : public skeleton_settings<windows_by_time<Settings>> {
 public:
  /// Keeps windows open for that much longer, for items that come out of order. Throws `argument_error` if it
  /// is negative.
  template <time_span Duration>
  [[nodiscard]] windows_by_time lateness(Duration allowed) const {
    using scale = detail::time_scale<std::chrono::nanoseconds, std::chrono::nanoseconds>;
    detail::check_length(detail::name_of(Settings::kind), "lateness", scale::roughly(allowed), 0);
    return this->changed([&](windows_by_time& copy) {
      copy.given_.lateness = std::chrono::nanoseconds(scale::ticks_in(allowed));
    });
  }

  /// `handler(item)` gets each item for which no window is still open, in order. Without one, such an item is
  /// an `argument_error`.
  template <std::copy_constructible Handler>
  [[nodiscard]] auto on_late(Handler handler) const {
    return with(given_.fold, std::move(handler));
  }

  /// A window's value is `init` taken through `op(accumulator, item)`, as by `yoke::fold`, and its items are
  /// not kept. `op` has no state of its own.
  template <std::copyable Init, std::copy_constructible Op>
  [[nodiscard]] auto fold(Init init, Op op) const {
    return fold(std::move(init), std::move(op), detail::no_merge());
  }

  /// The same, but an item costs one `op` however many windows overlap there. `merge(earlier, later)` gives
  /// the fold of two stretches of time from theirs, or changes the first through a reference. It is
  /// associative, and `init` changes nothing in it.
  template <std::copyable Init, std::copy_constructible Op, std::copy_constructible Merge>
  [[nodiscard]] auto fold(Init init, Op op, Merge merge) const {
    return with(detail::window_fold<Init, Op, Merge>{std::move(init), std::move(op), std::move(merge)},
                given_.on_late);
  }

  /// As `farm(*this).by_key(key_of)`, but the results are `keyed_window`s. It comes after the settings above.
  template <std::copy_constructible KeyOf>
  [[nodiscard]] auto by_key(KeyOf key_of) const {
    auto stages = detail::between_tags(*this, detail::any_width, key_of, detail::show_key());
    stages.own_stage_policy = this->own_stage_policy;
    return stages;
  }

  /// @cond detail
  static constexpr detail::stream_traits traits{
      .expands = true, .gathers = true, .has_end = true, .has_clock = true};
  static constexpr bool takes_tags = true;

  explicit windows_by_time(Settings given) : given_(std::move(given)) {}

  template <class In>
  [[nodiscard]] detail::time_window_worker<In, Settings> worker(const detail::stage_policy& outer) const {
    return {given_, this->within(outer)};
  }

  template <class In>
  void add_to(detail::graph& stages, const detail::stage_policy& outer) const {
    // Vectors that overlap may be far larger than their items, so they are made only as there is room.
    constexpr bool copies = Settings::kind == detail::window_kind::sliding &&
                            std::same_as<decltype(Settings::fold), detail::no_fold>;
    if constexpr (copies || std::same_as<typename detail::tags<In>::key, detail::no_key>) {
      detail::add_serial_expanding<In>(stages, this->within(outer).label(detail::name_of(Settings::kind)),
                                       worker<In>(outer));
    } else {
      detail::add_partitioned_windows<In>(stages, given_, this->within(outer),
                                          std::min(workers_, stages.threads()));
    }
  }

  [[nodiscard]] windows_by_time for_all_keys(std::size_t workers, const auto& /*convert*/) const {
    return this->changed([&](windows_by_time& copy) { copy.workers_ = std::max(workers, workers_); });
  }

  [[nodiscard]] std::size_t width() const noexcept { return workers_; }
  /// @endcond

 private:
  template <class Fold, class OnLate>
  [[nodiscard]] auto with(Fold folded, OnLate handler) const {
    using changed = detail::window_settings<Settings::kind, decltype(given_.time_of), decltype(given_.size),
                                            Fold, OnLate>;
    windows_by_time<changed> made(changed{given_.time_of, given_.size, given_.step, given_.lateness,
                                          std::move(folded), std::move(handler)});
    made.own_stage_policy = this->own_stage_policy;
    return made;
  }

  Settings given_;
  std::size_t workers_ = 1;
};

namespace detail {

template <window_kind Kind, class TimeOf, class Length>
auto make_windows(TimeOf time_of, Length size, Length step) {
  const auto count = [](Length each) { return static_cast<double>(each.count()); };
  constexpr double least = std::numeric_limits<double>::min();
  detail::check_length(detail::name_of(Kind), Kind == window_kind::session ? "gap" : "size", count(size),
                       least);
  detail::check_length(detail::name_of(Kind), "step", count(step), least);
  detail::check_step(count(size), count(step));
  using settings = window_settings<Kind, TimeOf, Length, no_fold, no_late_handler>;
  return windows_by_time<settings>(settings{std::move(time_of), size, step});
}

}  // namespace detail

/// Half-open windows of that size, one at each multiple of `step`, below zero too. `time_of(item)` gives a
/// `std::chrono` duration or time point. Throws `argument_error` unless `0 < step <= size`.
template <std::copy_constructible TimeOf, time_span Size, time_span Step>
[[nodiscard]] auto time_window(TimeOf time_of, Size size, Step step) {
  using length = std::common_type_t<Size, Step>;
  return detail::make_windows<detail::window_kind::sliding>(std::move(time_of), length(size), length(step));
}

/// The same with a step of the size, so each item is in one window and is never copied.
template <std::copy_constructible TimeOf, time_span Size>
[[nodiscard]] auto time_window(TimeOf time_of, Size size) {
  return detail::make_windows<detail::window_kind::tumbling>(std::move(time_of), size, size);
}

/// A session begins at its earliest item and ends `gap` after its latest, so a pause of `gap` or more parts
/// two. Throws `argument_error` unless the gap is above 0.
template <std::copy_constructible TimeOf, time_span Gap>
[[nodiscard]] auto session_window(TimeOf time_of, Gap gap) {
  return detail::make_windows<detail::window_kind::session>(std::move(time_of), gap, gap);
}

}  // namespace yoke
