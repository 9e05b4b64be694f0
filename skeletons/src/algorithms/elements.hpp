// Elements of which only the size is known.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <yoke/core/detail/array_view.hpp>
#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/skeletons/data/detail/scratch.hpp>

namespace yoke::detail {

/// Tells apart the programs in an `element_source`'s cache.
enum source_pass : std::uint8_t {
  marking_pass,
  compacting_pass,
  selecting_pass,
  counting_pass,
  hashing_pass
};

[[nodiscard]] inline std::shared_ptr<void> room_for(std::size_t count, std::size_t element_size) {
  return uninitialised_memory(count * element_size, std::size_t{1} << std::countr_zero(element_size));
}

/// Calls `use(size)`, where the usual sizes are constants, so that a `memcpy` of one element is a move.
template <class Use>
void with_size(std::size_t size, const Use& use) {
  switch (size) {
    case 1: return use(std::integral_constant<std::size_t, 1>());
    case 2: return use(std::integral_constant<std::size_t, 2>());
    case 4: return use(std::integral_constant<std::size_t, 4>());
    case 8: return use(std::integral_constant<std::size_t, 8>());
    case 16: return use(std::integral_constant<std::size_t, 16>());
    default: return use(size);
  }
}

/// Calls `use` with a zero of the unsigned type of that size.
template <class Use>
decltype(auto) with_unsigned(std::size_t size, const Use& use) {
  return size == 1   ? use(std::uint8_t{})
         : size == 2 ? use(std::uint16_t{})
         : size == 4 ? use(std::uint32_t{})
                     : use(std::uint64_t{});
}

/// A line's element in the host's memory, whatever is current there.
[[nodiscard]] inline std::byte* host_address(const array_view& line, std::uint64_t index = 0) {
  return host_elements<std::byte>(line) + index * line.data->element_size();
}

/// The first index for which `holds` is false, if it is true for all before that and for none after.
template <class Test>
[[nodiscard]] std::uint64_t partition_point(index_range indices, const Test& holds) {
  while (!indices.empty()) {
    const std::uint64_t middle = indices.first + indices.size() / 2;
    holds(middle) ? indices.first = middle + 1 : indices.last = middle;
  }
  return indices.first;
}

/// Checked positions or offsets of 4 or 8 bytes, on the host.
class position_list {
 public:
  explicit position_list(const array_view& line)
      : first_(host_address(line)), is_narrow_(line.data->element_size() == sizeof(std::uint32_t)) {}

  [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const noexcept {
    return is_narrow_ ? static_cast<const std::uint32_t*>(first_)[index]
                      : static_cast<const std::uint64_t*>(first_)[index];
  }

  /// The first of those indices whose position is at least `wanted`, if they are in order.
  [[nodiscard]] std::uint64_t lower_bound(index_range indices, std::uint64_t wanted) const noexcept {
    return partition_point(indices, [&](std::uint64_t each) { return (*this)[each] < wanted; });
  }

 private:
  const void* first_;
  bool is_narrow_;
};

/// The device's unsigned type of that size, or else a structure of such words.
[[nodiscard]] stored_type opaque_type(std::size_t size);

}  // namespace yoke::detail
