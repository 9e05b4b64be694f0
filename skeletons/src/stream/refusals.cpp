// The errors of windows by time, and of routes.
#include <fmt/format.h>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/route.hpp>
#include <yoke/skeletons/stream/windows/time.hpp>

namespace yoke::detail {

void refuse_time(std::string_view kind, std::uint64_t position, double seconds) {
  throw argument_error(fmt::format("{}: the time of item {}, {} s, is not a number or too far from 0", kind,
                                   position, seconds));
}

void refuse_late_item(std::string_view kind, std::uint64_t position, double seconds, double watermark) {
  throw argument_error(
      fmt::format("{}: item {} is late: its time is {:.15g} s, and the watermark of {:.15g} s has closed its "
                  "windows; wait longer with .lateness, or take such items with .on_late",
                  kind, position, seconds, watermark));
}

void check_length(std::string_view kind, std::string_view name, double ticks, double least) {
  if (!(ticks >= least))
    throw argument_error(
        fmt::format("{}: the {} must be {}", kind, name, least > 0 ? "above 0" : "0 or more"));
  if (ticks > most_ticks / 4)
    throw argument_error(fmt::format("{}: the {} is too long to count in the unit of the times", kind, name));
}

void check_step(double size, double step) {
  if (step > size) throw argument_error("time_window: a step above the size would leave items in no window");
}

void refuse_route(std::uint64_t position, const std::string& number, std::size_t count) {
  throw argument_error(fmt::format("route: item {} is for skeleton {}, and the numbers go from 0 to {}",
                                   position, number, count - 1));
}

}  // namespace yoke::detail
