// Elements of a storage, with extents and strides: what a container, a view and wrapped memory all come down
// to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <yoke/core/detail/reindexing.hpp>
#include <yoke/core/detail/storage.hpp>

namespace yoke::detail {

struct array_view : strided_layout {
  std::shared_ptr<storage> data;

  /// Copies of `fill`, or zeros. Throws `argument_error` if the elements could not be counted.
  [[nodiscard]] static array_view fresh(const tensor_shape& shape, std::size_t element_size,
                                        std::span<const std::byte> fill = {});

  /// Whether its elements lie one after another, in row-major order.
  [[nodiscard]] bool is_dense() const noexcept;

  /// A bit for each slot along which it repeats its elements.
  [[nodiscard]] unsigned repeating_slots() const noexcept;

  /// A range of the storage that holds all its elements, or those with some indices. It holds no others if
  /// the view is dense.
  [[nodiscard]] index_range range() const noexcept { return range_of({0, shape.size()}); }
  [[nodiscard]] index_range range_of(index_range own) const noexcept;

  [[nodiscard]] array_view reindexed(const reindexing& axes) const { return {axes(*this), data}; }

  /// Each of these throws `argument_error` for what lies outside the view. `rows` are along the first axis.
  [[nodiscard]] array_view rows(index_range wanted) const;
  [[nodiscard]] std::uint64_t index_of(std::initializer_list<std::uint64_t> place) const;

  /// Whether some element may be in both, which for borrowed memory need not be through one storage.
  [[nodiscard]] bool overlaps(const array_view& other) const;

  /// Whether each index names the same element in both.
  [[nodiscard]] bool coincides_with(const array_view& other) const;

  /// Gives the elements those of `source`, which has the same shape and may overlap. The copy is made where
  /// they are.
  void copy_from(const context& run, const array_view& source) const;

  /// Gives every element the one that `single` has.
  void fill(const context& run, const array_view& single) const;

  /// As `copy_from`, from a `successor` that is not used again, with no copy if this is all of its storage.
  void take_from(const context& run, const array_view& source) const;

  /// A fresh view of that shape with this one's distribution; and the same with its first corner too.
  [[nodiscard]] array_view successor(const tensor_shape& wanted) const {
    return successor(wanted, data->element_size());
  }
  [[nodiscard]] array_view successor(const tensor_shape& wanted, std::size_t element_size) const;
  [[nodiscard]] array_view resized(const context& run, const tensor_shape& wanted) const;

  /// For a container's own view. Both throw `argument_error` if a guard holds the elements that would be let
  /// go.
  void replace_with(array_view next);
  void resize(const tensor_shape& wanted, std::span<const std::byte> new_element = {});

  void distribute(const context& run, const distribution& layout) const;
};

/// The view's first element in the host's memory, whatever is current there.
template <class T>
[[nodiscard]] T* host_elements(const array_view& array) {
  return reinterpret_cast<T*>(array.data->host({array.first, array.first}).data());
}

/// A view of the caller's memory. Throws `argument_error` unless the shape has `size` elements.
[[nodiscard]] array_view borrow(const void* elements, std::size_t element_size, std::uint64_t size,
                                const tensor_shape& shape);

[[noreturn]] void refuse_stale_view(bool was_moved_from);
[[noreturn]] void refuse_move_onto_a_view();

}  // namespace yoke::detail
