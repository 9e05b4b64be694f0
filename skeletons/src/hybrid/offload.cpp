// The shape of an offloaded launch.
#include <algorithm>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/hybrid/offload.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t usual_group_size = 256;
constexpr std::uint64_t most_items_a_launch = std::uint64_t{1} << 30;

}  // namespace

std::uint64_t offload_shape::most_items(device where, std::size_t input_bytes,
                                        std::size_t output_bytes) const {
  const std::size_t bytes_an_item = std::max(input_bytes, output_bytes * outputs_an_item);
  // Two lanes each hold an input and an output, and the extras and other users need room too.
  const std::size_t room = std::min(where.info().largest_buffer, where.info().memory / 8);
  return std::clamp<std::uint64_t>(room / bytes_an_item, 1, most_items_a_launch);
}

grid offload_shape::grid_for(const kernel& launched, std::uint64_t items) const {
  if (group_an_item != 0) return {.groups = items, .group_size = group_an_item};
  const std::size_t group_size = std::min(usual_group_size, launched.max_group_size());
  return {.groups = divide_up(items, group_size), .group_size = group_size};
}

}  // namespace yoke::detail
