// `tensor`, `scalar`, `vector` and `matrix`: values whose elements live wherever they were last needed.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <span>
#include <utility>

#include <yoke/core/distribution.hpp>
#include <yoke/core/view.hpp>

namespace yoke {

/// Elements that are owned. New ones are zero bytes, or `T{}` if its members have initialisers. Assignment
/// resizes. If it throws, the shape is unchanged, but a container that had the right one already may be
/// partly written. Use it as `scalar<T>`, `vector<T>`, `matrix<T>` or `tensor<T, Rank>`. Extents too large to
/// count throw `argument_error`.
template <device_value T, std::size_t Rank>
class container : public elements<T, Rank> {
 public:
  /// No elements; or for a scalar, a zero.
  container() : container(detail::tensor_shape::of(std::array<std::uint64_t, Rank>{}), new_element()) {}

  ///@{
  /// Zeros, with an extent for each axis. A matrix's extents are its rows and its columns.
  explicit container(std::size_t size)
    requires(Rank == 1)
      : container(detail::tensor_shape::of({size}), new_element()) {}
  container(std::size_t rows, std::size_t columns)
    requires(Rank == 2)
      : container(detail::tensor_shape::of({rows, columns}), new_element()) {}
  container(std::size_t a, std::size_t b, std::size_t c)
    requires(Rank == 3)
      : container(detail::tensor_shape::of({a, b, c}), new_element()) {}
  container(std::size_t a, std::size_t b, std::size_t c, std::size_t d)
    requires(Rank == 4)
      : container(detail::tensor_shape::of({a, b, c, d}), new_element()) {}
  ///@}

  ///@{
  /// Copies of a value. They are made only when and where they are needed.
  container(const T& value)  // NOLINT(google-explicit-constructor): `scalar<float> step = 1`
    requires(Rank == 0)
      : container(detail::tensor_shape(), detail::bytes_of(value)) {}
  container(std::size_t size, const T& value)
    requires(Rank == 1)
      : container(detail::tensor_shape::of({size}), detail::bytes_of(value)) {}
  container(std::size_t rows, std::size_t columns, const T& value)
    requires(Rank == 2)
      : container(detail::tensor_shape::of({rows, columns}), detail::bytes_of(value)) {}
  container(std::size_t a, std::size_t b, std::size_t c, const T& value)
    requires(Rank == 3)
      : container(detail::tensor_shape::of({a, b, c}), detail::bytes_of(value)) {}
  container(std::size_t a, std::size_t b, std::size_t c, std::size_t d, const T& value)
    requires(Rank == 4)
      : container(detail::tensor_shape::of({a, b, c, d}), detail::bytes_of(value)) {}
  ///@}

  ///@{
  /// A copy of a contiguous range, in row-major order. Throws `argument_error` unless its size is the
  /// extents' product.
  container(std::initializer_list<T> values)
    requires(Rank == 1)
      : container(yoke::wrap(values)) {}
  template <host_array R>
    requires(Rank == 1)
  explicit container(const R& values) : container(yoke::wrap(values)) {}
  template <host_array R>
    requires(Rank == 2)
  container(std::size_t rows, std::size_t columns, const R& values)
      : container(yoke::wrap(values, rows, columns)) {}
  template <host_array R>
    requires(Rank == 3)
  container(std::size_t a, std::size_t b, std::size_t c, const R& values)
      : container(yoke::wrap(values, a, b, c)) {}
  template <host_array R>
    requires(Rank == 4)
  container(std::size_t a, std::size_t b, std::size_t c, std::size_t d, const R& values)
      : container(yoke::wrap(values, a, b, c, d)) {}
  ///@}

  /// From an expression, or a copy of a view.
  template <assignable_to<T, Rank> E>
  container(const E& source) : container() {  // NOLINT(google-explicit-constructor): `vector<T> y = map(...)`
    *this = source;
  }

  /// Copies the elements.
  container(const container& source)
      : elements<T, Rank>(source.as_view().resized(detail::current_context(), source.shape())) {}

  /// Takes the elements, and leaves `source` empty.
  container(container&& source) noexcept : container() { swap(source); }
  ~container() = default;

  /// Computes an expression or a scan, or copies a view. Reads see the old values.
  template <assignable_to<T, Rank> E>
  container& operator=(const E& source) {
    if (source.shape() == this->shape()) {
      source.template write_to<T>(this->as_view());
    } else {
      detail::array_view filled = this->as_view().successor(source.shape());
      source.template write_to<T>(filled);
      this->own_view().replace_with(std::move(filled));
    }
    return *this;
  }

  /// Gives every element that value, or a `scalar`'s.
  template <detail::fill_value<T, Rank> V>
  container& operator=(const V& value) {
    this->fill_with(value);
    return *this;
  }

  /// Copies the elements.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): copying elements onto themselves does no harm
  container& operator=(const container& source) {
    operator= <container>(source);
    return *this;
  }

  /// Takes the source's elements, and keeps its own distribution if they have none. Its own guards and
  /// expressions stay with the elements that they had, and its own slices are stale.
  container& operator=(container&& source) noexcept {
    container taken(std::move(source));
    if (taken.own_view().data->layout().devices().empty())
      taken.own_view().data->set_layout(this->own_view().data->layout());
    swap(taken);
    taken.own_view().data->abandon();
    return *this;
  }

  /// Keeps the elements that still fit, at their indices. Growing the first axis by one takes constant time
  /// on average.
  template <std::convertible_to<std::size_t>... Extents>
    requires(sizeof...(Extents) == Rank && Rank != 0)
  void resize(const Extents&... extents) {
    this->own_view().resize(detail::tensor_shape::of({static_cast<std::size_t>(extents)...}), new_element());
  }

  /// Copies nothing. Guards, slices and expressions stay with their elements.
  void swap(container& other) noexcept { std::swap(this->own_view(), other.own_view()); }

  /// As `a.swap(b)`.
  friend void swap(container& a, container& b) noexcept { a.swap(b); }

  /// Copies the elements to where `layout` puts them, and has skeletons work there from now on.
  void distribute(const distribution& layout) {
    this->as_view().distribute(detail::current_context(), layout);
  }

  /// @cond detail
  explicit container(const detail::tensor_shape& shape, std::span<const std::byte> fill = {})
      : elements<T, Rank>(detail::array_view::fresh(shape, sizeof(T), fill)) {}
  /// @endcond

 private:
  static std::span<const std::byte> new_element() {
    if constexpr (std::default_initializable<T> && !std::is_trivially_default_constructible_v<T>) {
      static const T made{};
      return detail::bytes_of(made);
    }
    return {};
  }
};

/// Elements along up to four axes, in row-major order.
template <device_value T, std::size_t Rank>
using tensor = container<T, Rank>;

/// One element, which stays on the device that made it until `get()`. In an expression it goes to every
/// element.
template <device_value T>
using scalar = container<T, 0>;

/// Elements in a line.
template <device_value T>
using vector = container<T, 1>;

/// Elements in rows, which lie one after another.
template <device_value T>
using matrix = container<T, 2>;

}  // namespace yoke
