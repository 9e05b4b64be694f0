// Host memory that a CUDA device reads and writes at the full speed of its bus.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <yoke/core/device.hpp>

namespace yoke {
namespace detail {

[[nodiscard]] void* take_pinned(std::size_t bytes);
void give_back_pinned(void* memory) noexcept;

/// Whether that device copies the memory with no staging, whoever pinned it. Small blocks never count.
[[nodiscard]] bool is_pinned_for(device where, std::span<const std::byte> memory);

}  // namespace detail

/// Pins what it allocates if the placement is `auto` or names a CUDA device, and there is one; the first
/// allocation then starts that device. Otherwise the memory is ordinary. Pinning takes about 0.5 s a GiB, so
/// freed blocks are kept for reuse. Memory that your own CUDA code has pinned is recognised too.
template <class T>
struct pinned_allocator {
  using value_type = T;  ///< What it allocates.

  pinned_allocator() = default;

  /// It has no state.
  template <class U>
  pinned_allocator(const pinned_allocator<U>& /*other*/) noexcept {}  // NOLINT(google-explicit-constructor)

  /// Room for that many. Throws `out_of_memory` or `std::bad_alloc`.
  [[nodiscard]] T* allocate(std::size_t count) {
    return static_cast<T*>(detail::take_pinned(count * sizeof(T)));
  }

  /// Gives back what `allocate(count)` returned.
  void deallocate(T* memory, std::size_t /*count*/) noexcept { detail::give_back_pinned(memory); }

  /// Any one may free what another has allocated.
  friend bool operator==(pinned_allocator, pinned_allocator) = default;
};

/// For `wrap`, for a kernel's arrays, and as the item of a hybrid skeleton.
template <class T>
using pinned_vector = std::vector<T, pinned_allocator<T>>;

}  // namespace yoke
