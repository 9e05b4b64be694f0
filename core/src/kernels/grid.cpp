// Grids of several axes.
#include <array>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/launching.hpp>
#include <yoke/core/error.hpp>

namespace yoke {

grid grid::covering(std::initializer_list<std::size_t> items,
                    std::initializer_list<std::size_t> group_sizes) {
  std::array<grid_axis, 3> axes;
  if (items.size() != group_sizes.size() || std::empty(items) || items.size() > axes.size() ||
      std::ranges::count(group_sizes, 0) != 0) {
    throw argument_error(
        fmt::format("grid: groups of {} cannot cover {} work-items; give one to three axes for both",
                    fmt::join(group_sizes, " by "), fmt::join(items, " by ")));
  }
  std::ranges::transform(items, group_sizes, axes.begin(), [](std::size_t count, std::size_t size) {
    return grid_axis{detail::divide_up(count, size), size};
  });
  return {axes[0].groups, axes[0].group_size, axes[1], axes[2]};
}

detail::lattice detail::lattice::of(const grid& shape) noexcept {
  const auto is_used = [](grid_axis each) { return each.groups != 1 || each.group_size != 1; };
  return {{shape.groups, shape.y.groups, shape.z.groups},
          {shape.group_size, shape.y.group_size, shape.z.group_size},
          is_used(shape.z)   ? 3U
          : is_used(shape.y) ? 2U
                             : 1U};
}

}  // namespace yoke
