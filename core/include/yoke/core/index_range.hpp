// A range of 64-bit indices: the unit in which work is shared out.
#pragma once

#include <cstdint>
#include <iterator>

namespace yoke {

/// The indices from `first` up to, but not including, `last`. A range-based `for` visits each.
struct index_range {
  /// Unlike that of `std::views::iota` for 64 bits, it also suits containers' constructors and classic
  /// algorithms.
  struct iterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::uint64_t;
    using difference_type = std::int64_t;
    using reference = value_type;
    using pointer = void;

    std::uint64_t index = 0;

    constexpr std::uint64_t operator*() const noexcept { return index; }
    constexpr iterator operator++(int) noexcept { return {index++}; }
    constexpr iterator& operator++() noexcept {
      ++index;
      return *this;
    }
    friend bool operator==(iterator, iterator) = default;
  };

  std::uint64_t first = 0;
  std::uint64_t last = 0;

  [[nodiscard]] constexpr std::uint64_t size() const noexcept { return last - first; }
  [[nodiscard]] constexpr bool empty() const noexcept { return last == first; }
  [[nodiscard]] constexpr iterator begin() const noexcept { return {first}; }
  [[nodiscard]] constexpr iterator end() const noexcept { return {last}; }

  friend bool operator==(index_range, index_range) = default;
};

}  // namespace yoke
