// A window by time as a worker: for one key, or for all of them if its items are tagged.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/stream/windows/sessions.hpp>
#include <yoke/skeletons/stream/windows/sliding.hpp>
#include <yoke/skeletons/stream/windows/table.hpp>

namespace yoke {

/// What a window by time gives.
template <class Time, class Value>
struct timed_window {
  Time begin;   ///< The first time that it covers.
  Time end;     ///< The first that it does not.
  Value value;  ///< A `std::vector` of its items in their order of arrival, or their fold.

  /// Whether all three are equal.
  friend bool operator==(const timed_window&, const timed_window&) = default;
};

namespace detail {

enum class window_kind : std::uint8_t { tumbling, sliding, session };

constexpr std::string_view name_of(window_kind kind) {
  return kind == window_kind::session ? "session_window" : "time_window";
}

struct no_late_handler {};

/// All that the user has said of a window.
template <window_kind Kind, class TimeOf, class Length, class Fold, class OnLate>
struct window_settings {
  static constexpr window_kind kind = Kind;

  TimeOf time_of;
  Length size;
  Length step;
  std::chrono::nanoseconds lateness{};
  Fold fold{};
  OnLate on_late{};
};

/// The settings, for items of one type.
template <class In, class Settings>
class window_rules {
 public:
  using item = typename tags<In>::bare;
  using key = typename tags<In>::key;

 private:
  using time_function = const decltype(Settings::time_of);
  static_assert(std::invocable<time_function&, const item&>,
                "yoke: a window's time_of takes the item, by value or const reference, and keeps no state");
  using time = std::remove_cvref_t<std::invoke_result_t<time_function&, const item&>>;
  using scale = time_scale<time, decltype(Settings::size)>;
  using contents = window_contents<item, decltype(Settings::fold)>;
  using overlapping = std::conditional_t<
      std::same_as<decltype(Settings::fold), no_fold>, paned_items<item, contents>,
      std::conditional_t<contents::merges, paned_folds<item, contents>, separate_windows<item, contents>>>;
  static constexpr std::string_view kind = detail::name_of(Settings::kind);

 public:
  using keeper = std::conditional_t<Settings::kind == window_kind::session, session_windows<item, contents>,
                                    std::conditional_t<Settings::kind == window_kind::sliding, overlapping,
                                                       separate_windows<item, contents>>>;
  using table = window_table<key, keeper>;
  using window = timed_window<typename scale::shown, typename contents::value>;
  using result = tagged_like<In, window>;

  window_rules(const Settings& given, stage_policy policy)
      : watch(std::move(policy)),
        shape{length("size", given.size, 0.5), length("step", given.step, 0.5),
              length("lateness", given.lateness, 0)},
        original(shape, contents(given.fold, watch), watch),
        time_of_(given.time_of),
        on_late_(given.on_late) {}

  /// It is `no_watermark` if the item is dropped.
  template <class Position>
  [[nodiscard]] std::int64_t time_of(In& tagged, const Position& position) const try {
    const auto since =
        time_parts<time>::since_zero(std::invoke(time_of_, std::as_const(tags<In>::bare_of(tagged))));
    const double ticks = scale::roughly(since);
    if (!(std::abs(ticks) < most_ticks)) [[unlikely]]
      detail::refuse_time(kind, position(), scale::seconds_in(ticks));
    return scale::ticks_in(since);
  } catch (...) {
    watch.recover(position());
    return no_watermark;
  }

  /// Returns false if the item is late.
  bool add(table& open, In& tagged, const stamp& at) const try {
    return open.add(tags<In>::key_of(tagged), at, tags<In>::bare_of(tagged));
  } catch (...) {
    watch.recover(at.position);
    return true;
  }

  /// Takes out the window that `next_due` has given.
  static std::optional<result> close(table& open, closing due, std::uint64_t position) {
    std::optional<result> made;
    open.close_next(position, [&](const key& own, auto closed) {
      made.emplace(tags<In>::put_on(
          own, window{scale::show(closed.begin), scale::show(due.end), std::move(closed.value)}));
    });
    return made;
  }

  [[gnu::cold]] void hand_over_late(In& tagged, const stamp& at) {
    static_cast<void>(watch.attempt(
        [&] { return at.position; },
        [&] {
          if constexpr (std::same_as<decltype(on_late_), no_late_handler>) {
            detail::refuse_late_item(kind, at.position, scale::seconds_in(static_cast<double>(at.time)),
                                     scale::seconds_in(static_cast<double>(at.watermark)));
          } else {
            detail::call(on_late_, tags<In>::bare_of(tagged));
          }
          return true;
        }));
  }

  stage_policy watch;
  window_shape shape;
  keeper original;

 private:
  static std::int64_t length(std::string_view name, auto given, double least) {
    detail::check_length(kind, name, scale::roughly(given), least);
    return scale::ticks_in(given);
  }

  time_function time_of_;
  decltype(Settings::on_late) on_late_;
};

template <class In, class Settings>
class time_window_worker {
  using rules = window_rules<In, Settings>;

 public:
  using result = typename rules::result;

  time_window_worker(const Settings& given, stage_policy watch) : rules_(given, std::move(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {
    const std::int64_t time = rules_.time_of(item, out.position);
    if (time == no_watermark) return;
    const stamp at{time, watermark_, arrivals_++, out.position()};
    if (!rules_.add(open(), item, at)) rules_.hand_over_late(item, at);
    watermark_ = rules_.shape.watermark_after(time, watermark_);
    drain(out, false);
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    const std::int64_t watermark = at_end ? last_watermark : watermark_;
    return !open().may_have_due(watermark) || close_until(watermark, out);
  }

 private:
  template <class Out>
  [[gnu::noinline]] bool close_until(std::int64_t watermark, const Out& out) {
    while (const std::optional<closing> due = open().next_due(watermark)) {
      if (out.is_full()) return false;
      throw_if_stopped(current_context().stop);
      if (std::optional<result> closed = rules::close(open(), *due, out.position()))
        out.take(*std::move(closed));
    }
    return true;
  }

  typename rules::table& open() {
    return open_.get([&] { return typename rules::table(rules_.original); });
  }

  rules rules_;
  run_state<typename rules::table> open_;
  std::int64_t watermark_ = no_watermark;
  std::uint64_t arrivals_ = 0;
};

}  // namespace detail
}  // namespace yoke
