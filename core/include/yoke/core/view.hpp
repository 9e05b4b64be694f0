// Elements that belong to something else: slices, strided views, and wrapped host memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>

#include <yoke/core/elements.hpp>

namespace yoke {

/// What every view does, over `elements` or `strided_elements`. A copy of a view is the same elements, and
/// assigning to one writes them; that throws `argument_error` unless the shapes are equal. `std::swap`
/// exchanges what two views refer to, and moves no element.
template <class Elements>
class basic_view : public Elements {
  using element = typename Elements::value_type;

 public:
  /// @cond detail
  explicit basic_view(detail::array_view held) noexcept : Elements(std::move(held)) {}
  /// @endcond

  /// The same elements.
  basic_view(const basic_view& source) noexcept : Elements(source) {}

  /// The same elements. `source` is left with none.
  basic_view(basic_view&& source) noexcept
      : Elements(std::exchange(source.own_view(), {})), is_made_by_a_move_(true) {}
  ~basic_view() = default;

  /// Copies the source's elements into these; or, if this view has been moved from, takes the source's place.
  /// Any other move throws `argument_error`, since generic code such as `std::vector::erase` expects it to
  /// leave the elements alone. A temporary view initialises `source` with no move, so it is copied from.
  basic_view& operator=(basic_view source) &
    requires(Elements::is_writable)
  {
    if (!this->own_view().data) {
      std::swap(this->own_view(), source.own_view());
    } else {
      if (source.is_made_by_a_move_) detail::refuse_move_onto_a_view();
      operator= <basic_view>(source);
    }
    return *this;
  }

  /// Copies the source's elements into those of a temporary view.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): copying elements onto themselves does no harm
  basic_view& operator=(const basic_view& source) &&
    requires(Elements::is_writable)
  {
    operator= <basic_view>(source);
    return *this;
  }

  /// Computes an expression or a scan into these elements, or copies another array's. Reads see the old
  /// values.
  template <assignable_to<element, Elements::rank> E>
    requires(Elements::is_writable)
  basic_view& operator=(const E& source) {
    detail::check_same_shape("assignment", this->shape(), source.shape());
    source.template write_to<element>(this->as_view());
    return *this;
  }

  /// Gives every element that value, or a `scalar`'s.
  template <detail::fill_value<element, Elements::rank> V = element>
    requires(Elements::is_writable)
  basic_view& operator=(const V& value) {
    this->fill_with(value);
    return *this;
  }

 private:
  bool is_made_by_a_move_ = false;
};

/// What `slice` and `wrap` give: a view whose elements lie one after another.
template <class T, std::size_t Rank>
using view = basic_view<elements<T, Rank>>;

/// What `view` gives. It is an operand or a target like any other, but it has no `write`, and no kernel takes
/// it.
template <class T, std::size_t Rank>
using strided_view = basic_view<strided_elements<T, Rank>>;

/// The caller's own memory as an operand or a target: a vector, or with extents a row-major array of that
/// rank. It is current whenever a call of Yoke's returns, so a device is sent its part afresh each time. It
/// must outlive the view and any expression made of it. Throws `argument_error` unless the extents' product
/// is the range's size.
template <host_array R, std::convertible_to<std::size_t>... Extents>
  requires std::ranges::borrowed_range<R>
[[nodiscard]] auto wrap(R&& range, const Extents&... extents) {  // NOLINT(*-missing-std-forward): a view
  using element = std::remove_reference_t<std::ranges::range_reference_t<R>>;
  const std::size_t size = std::ranges::size(range);
  if constexpr (sizeof...(extents) == 0) {
    return yoke::wrap(std::forward<R>(range), size);
  } else {
    return view<element, sizeof...(extents)>(
        detail::borrow(std::ranges::data(range), sizeof(element), size,
                       detail::tensor_shape::of({static_cast<std::size_t>(extents)...})));
  }
}

}  // namespace yoke
