// The part of containers and their views that needs no template.
#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/array_view.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/error.hpp>

#include "engine/strided_copy.hpp"

namespace yoke::detail {
namespace {

bool are_comparable(const array_view& one, const array_view& other) noexcept {
  return one.data == other.data || (one.data->is_the_callers() && other.data->is_the_callers());
}

// The stride along an axis of one element says nothing.
bool has_strides(const array_view& own, const coordinates& wanted) noexcept {
  for (std::size_t slot = 0; slot < max_rank; ++slot) {
    if (own.shape.sizes[slot] > 1 && own.strides[slot] != wanted[slot]) return false;
  }
  return true;
}

// For views that do not overlap.
void copy_apart(const context& run, const array_view& source, const array_view& target) {
  if (source.is_dense() && target.is_dense()) {
    target.data->copy_from(run, *source.data, source.range(), target.first);
  } else {
    copy_strided(run, source, target);
  }
}

}  // namespace

void refuse_stale_view(bool was_moved_from) {
  throw argument_error(
      was_moved_from
          ? "view: it has been moved from"
          : "view: its container has since been resized or assigned a temporary; view or slice it again");
}

void refuse_move_onto_a_view() {
  throw argument_error(
      "view: moving another view onto it would overwrite its elements; to copy elements, assign with no "
      "std::move; to drop one of many views, keep them in a std::list");
}

array_view borrow(const void* elements, std::size_t element_size, std::uint64_t size,
                  const tensor_shape& shape) {
  check_countable("wrap", shape, element_size);
  if (shape.size() != size) {
    throw argument_error(fmt::format("{}: {} elements do not make {}", shape.rank == 2 ? "matrix" : "tensor",
                                     size, to_string(shape)));
  }
  // NOLINTNEXTLINE(*-const-cast): a view of constant elements offers no way to write them
  return {{0, shape}, std::make_shared<storage>(const_cast<void*>(elements), size, element_size)};
}

array_view array_view::fresh(const tensor_shape& shape, std::size_t element_size,
                             std::span<const std::byte> fill) {
  check_countable("container", shape, element_size);
  return {{0, shape}, std::make_shared<storage>(shape.size(), element_size, fill)};
}

bool array_view::is_dense() const noexcept {
  return shape.size() == 0 || has_strides(*this, dense_strides(shape.sizes));
}

unsigned array_view::repeating_slots() const noexcept {
  unsigned found = 0;
  for (std::size_t slot = shape.slot_of(0); slot < max_rank; ++slot)
    found |= strides[slot] == 0 ? 1U << slot : 0;
  return found;
}

index_range array_view::range_of(index_range own) const noexcept {
  if (own.empty() || is_dense()) return {first + own.first, first + own.last};
  index_range found;
  shape.for_each_box(own, [&](const box& each) {
    const std::uint64_t least = at(each.corner);
    found =
        hull(found, {least, least + offset_of(each.sizes, strides) - offset_of({1, 1, 1, 1}, strides) + 1});
  });
  return found;
}

array_view array_view::rows(index_range wanted) const {
  const std::size_t slot = shape.slot_of(0);
  if (wanted.first > wanted.last || wanted.last > shape.sizes[slot]) {
    throw argument_error(
        fmt::format("slice: {} to {} is not within 0 to {}", wanted.first, wanted.last, shape.sizes[slot]));
  }
  array_view some = *this;
  some.first += wanted.first * strides[slot];
  some.shape.sizes[slot] = wanted.size();
  return some;
}

std::uint64_t array_view::index_of(std::initializer_list<std::uint64_t> place) const {
  std::uint64_t index = first;
  std::size_t slot = shape.slot_of(0);
  for (const std::uint64_t each : place) {
    if (each >= shape.sizes[slot]) {
      throw argument_error(
          fmt::format(fmt::runtime(shape.rank == 1 ? "container: index {} is outside its size of {}"
                                                   : "container: index ({}) is outside its size of {}"),
                      as_typed(place, ", "), to_string(shape)));
    }
    index += each * strides[slot++];
  }
  return index;
}

bool array_view::overlaps(const array_view& other) const {
  return are_comparable(*this, other) && may_meet(data->places_of(*this), other.data->places_of(other));
}

bool array_view::coincides_with(const array_view& other) const {
  return are_comparable(*this, other) &&
         data->places_of(*this).range() == other.data->places_of(other).range() && shape == other.shape &&
         has_strides(*this, other.strides);
}

void array_view::copy_from(const context& run, const array_view& source) const {
  source.data->begin_access("copy", source.range(), access::read);
  data->begin_access("copy", range(), access::overwrite);
  if (overlaps(source)) {
    const array_view between = fresh(shape, data->element_size());
    copy_apart(run, source, between);
    copy_apart(run, between, *this);
  } else {
    copy_apart(run, source, *this);
  }
}

void array_view::fill(const context& run, const array_view& single) const {
  copy_from(run, {{single.first, shape, {}}, single.data});
}

void array_view::take_from(const context& run, const array_view& source) const {
  if (data->is_the_callers() || shape.size() != data->size() || !is_dense()) {
    copy_from(run, source);
    return;
  }
  data->begin_access("assignment", range(), access::overwrite);
  data->take_from(*source.data);
}

array_view array_view::successor(const tensor_shape& wanted, std::size_t element_size) const {
  array_view made = fresh(wanted, element_size);
  made.data->set_layout(data->layout());
  return made;
}

array_view array_view::resized(const context& run, const tensor_shape& wanted) const {
  data->begin_access("copy", range(), access::read);
  array_view made = successor(wanted);
  array_view from = *this;
  array_view to = made;
  for (std::size_t slot = 0; slot < max_rank; ++slot)
    from.shape.sizes[slot] = to.shape.sizes[slot] = std::min(shape.sizes[slot], wanted.sizes[slot]);
  copy_apart(run, from, to);
  return made;
}

void array_view::replace_with(array_view next) {
  data->begin_access("assignment", range(), access::overwrite);
  data->abandon();
  *this = std::move(next);
}

// As in std::vector, a storage that grows at least doubles. A slice or an expression would notice a change in
// place.
void array_view::resize(const tensor_shape& wanted, std::span<const std::byte> new_element) {
  if (wanted == shape) return;
  check_countable("container", wanted, data->element_size());
  data->begin_access("resize", range(), access::overwrite);
  const tensor_shape old = shape;
  const bool keeps_rows = wanted.without(0) == shape.without(0);
  if (keeps_rows && data.use_count() == 1 && wanted.size() <= data->size() &&
      wanted.size() >= data->size() / 4) {
    data->write_zeros({shape.size(), wanted.size()});
  } else {
    tensor_shape room = wanted;
    const std::uint64_t old_rows = shape.as_rows().rows;
    std::uint64_t& rows = room.sizes[room.slot_of(0)];
    if (keeps_rows && rows > old_rows) rows = std::max(rows, 2 * old_rows);
    replace_with(resized(current_context(), room));
  }
  shape = wanted;
  if (std::ranges::all_of(new_element, [](std::byte each) { return each == std::byte{0}; })) return;
  for (std::size_t slot = 0; slot < max_rank; ++slot) {
    if (wanted.sizes[slot] <= old.sizes[slot]) continue;
    array_view added = *this;
    added.first += old.sizes[slot] * strides[slot];
    added.shape.sizes[slot] -= old.sizes[slot];
    added.fill(current_context(), fresh({}, new_element.size(), new_element));
  }
}

void array_view::distribute(const context& run, const distribution& layout) const {
  data->begin_access("distribute", range(), access::read);
  const auto [rows, columns] = shape.as_rows();
  for (std::size_t i = 0; i < layout.devices().size(); ++i) {
    const device where = layout.devices()[i];
    const index_range own = layout.held_by(i, rows);
    const index_range held = range_of({own.first * columns, own.last * columns});
    try {
      data->fetch(run, where.is_host() ? nullptr : data->replica_on(where, held).get(), held);
    } catch (const out_of_memory&) {
      continue;  // each pass will stream that block through
    }
  }
  data->set_layout(layout);
}

}  // namespace yoke::detail
