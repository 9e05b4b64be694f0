// The errors of checked reads.
#include <fmt/format.h>

#include <yoke/core/accessors.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {

void refuse_index(std::int64_t index, std::size_t size) {
  throw argument_error(fmt::format("whole: index {} is outside an array of {}", index, size));
}

void refuse_offset(std::int64_t row, std::int64_t column, radius reach) {
  if (row == 0 && reach.rows == 0)
    throw argument_error(
        fmt::format("map_overlap: the offset {} is beyond the radius of {}", column, reach.columns));
  throw argument_error(
      fmt::format("map_overlap: the offset ({}, {}) is beyond the radius of {} rows and {} columns", row,
                  column, reach.rows, reach.columns));
}

}  // namespace yoke::detail
