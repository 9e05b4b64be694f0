// Users' times as whole ticks, and the lengths of windows in those.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace yoke::detail {

template <class T>
constexpr bool is_duration = false;
template <class Rep, class Period>
constexpr bool is_duration<std::chrono::duration<Rep, Period>> = true;

/// Times are nearer 0 than this many ticks, and lengths than half of it, so that no sum overflows.
constexpr double most_ticks = 0x1p62;

/// The watermark before any item, and after the last.
constexpr std::int64_t no_watermark = INT64_MIN / 4 * 3;
constexpr std::int64_t last_watermark = INT64_MAX;

[[noreturn]] void refuse_time(std::string_view kind, std::uint64_t position, double seconds);
[[noreturn]] void refuse_late_item(std::string_view kind, std::uint64_t position, double seconds,
                                   double watermark);

/// Throws `argument_error` unless the length, in ticks, is at least `least` and can be counted.
void check_length(std::string_view kind, std::string_view name, double ticks, double least);
void check_step(double size, double step);

template <class Time>
struct time_parts {
  static_assert(is_duration<Time>, "yoke: a window's time_of returns a std::chrono duration or time point");
  using duration = Time;
  template <class Duration>
  using with = Duration;
  static Time since_zero(Time time) { return time; }
};

template <class Clock, class Duration>
struct time_parts<std::chrono::time_point<Clock, Duration>> {
  using duration = Duration;
  template <class Other>
  using with = std::chrono::time_point<Clock, Other>;
  static Duration since_zero(std::chrono::time_point<Clock, Duration> time) {
    return time.time_since_epoch();
  }
};

/// A tick is the finer of the units of the times and of the window's lengths, or a nanosecond if one of them
/// is a floating-point number.
template <class Time, class Length>
struct time_scale {
  using common = std::common_type_t<typename time_parts<Time>::duration, Length>;
  static constexpr bool is_floating = std::chrono::treat_as_floating_point_v<typename common::rep>;
  using period = std::conditional_t<is_floating, std::nano, typename common::period>;
  using tick = std::chrono::duration<std::int64_t, period>;

  /// Of a window's begin and end.
  using shown = typename time_parts<Time>::template with<std::conditional_t<is_floating, common, tick>>;

  template <class Duration>
  static double roughly(Duration length) {
    return std::chrono::duration<double, period>(length).count();
  }

  template <class Duration>
  static std::int64_t ticks_in(Duration length) {
    if constexpr (std::chrono::treat_as_floating_point_v<typename Duration::rep>) {
      return std::chrono::round<tick>(std::chrono::duration<long double, period>(length)).count();
    } else {
      return std::chrono::ceil<tick>(length).count();
    }
  }

  static shown show(std::int64_t ticks) { return shown(typename time_parts<shown>::duration(tick(ticks))); }
  static double seconds_in(double ticks) { return ticks * period::num / period::den; }
};

constexpr std::int64_t floor_divide(std::int64_t time, std::int64_t length) noexcept {
  return time / length - (time % length < 0 ? 1 : 0);
}

/// In ticks. A session's gap is its `size`.
struct window_shape {
  std::int64_t size = 1;
  std::int64_t step = 1;
  std::int64_t lateness = 0;

  /// The begin of the first window that ends after that time, and of the last that begins by then.
  [[nodiscard]] std::int64_t first_begin(std::int64_t time) const noexcept {
    return last_begin(time - size) + step;
  }
  [[nodiscard]] std::int64_t last_begin(std::int64_t time) const noexcept {
    return floor_divide(time, step) * step;
  }

  /// The watermark once an item of that time has come.
  [[nodiscard]] std::int64_t watermark_after(std::int64_t time, std::int64_t before) const noexcept {
    return std::max(before, time - lateness);
  }
};

/// What a window needs to know of an item.
struct stamp {
  std::int64_t time = 0;
  std::int64_t watermark = no_watermark;  ///< Before it came.
  std::uint64_t arrival = 0;              ///< Ascends from item to item.
  std::uint64_t position = 0;
};

enum class added : std::uint8_t {
  late,
  within,        ///< No window of the key ends sooner than before.
  with_new_end,  ///< One may.
};

/// The order in which windows leave.
struct closing {
  std::int64_t end = 0;
  std::uint64_t opened = 0;  ///< The arrival that began the session, or the key's unbroken run of windows.

  friend auto operator<=>(const closing&, const closing&) = default;
};

template <class Value>
struct closed_window {
  std::int64_t begin;
  Value value;
};

}  // namespace yoke::detail
