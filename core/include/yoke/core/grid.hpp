// The shape of a kernel's launch.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace yoke {

/// A grid's second or third axis.
struct grid_axis {
  std::size_t groups = 1;      ///< The number of work-groups along it, up to 65,535.
  std::size_t group_size = 1;  ///< The work-items of each along it.
};

/// The work-items of one launch, along up to three axes. A group has at most `kernel::max_group_size()` in
/// all.
struct grid {
  std::size_t groups = 1;      ///< The number of work-groups along axis 0, where neighbours run together.
  std::size_t group_size = 1;  ///< The work-items of each along that axis.
  grid_axis y{};               ///< Axis 1.
  grid_axis z{};               ///< Axis 2.

  /// Enough groups of those sizes for so many work-items along each axis, as in `covering({w, h}, {16, 16})`.
  /// Throws `argument_error` unless both lists have the same one to three axes, and no size is 0.
  [[nodiscard]] static grid covering(std::initializer_list<std::size_t> items,
                                     std::initializer_list<std::size_t> group_sizes);
};

}  // namespace yoke
