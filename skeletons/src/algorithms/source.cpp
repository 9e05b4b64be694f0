// The parts of sources, tagged values and searches that need no template.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/algorithms/detail/tagged.hpp>
#include <yoke/skeletons/algorithms/search.hpp>

namespace yoke::detail {

void check_same_size(std::string_view name, std::uint64_t one, std::uint64_t other) {
  if (one != other) throw argument_error(fmt::format("{}: the sizes {} and {} differ", name, one, other));
}

array_view with_shape(const array_view& line, const tensor_shape& shape) {
  return {{line.first, shape}, line.data};
}

array_view in_a_line(const array_view& dense) {
  return with_shape(dense, tensor_shape::of({dense.shape.size()}));
}

array_view fresh_line(std::uint64_t size, std::size_t element_size) {
  return array_view::fresh(tensor_shape::of({size}), element_size);
}

const void* element_source::elements(index_range indices, void* room) const {
  if (array_ != nullptr) return host_elements<std::byte>(*array_) + indices.first * element_size;
  loop_->evaluate(room, element_size, indices);
  return room;
}

stored_type tagged_type(const stored_type& value, const stored_type& tag, std::size_t size) {
  stored_type made{fmt::format("yoke_{}_tagged_{}_in_{}", value.name, tag.name, size), size, value.structure};
  const std::size_t gap = size - value.size - tag.size;  // a member, since rusticl 22.3 miscopies padding
  made.declaration = fmt::format("typedef struct {{ {} yoke_value; {} {} yoke_tag; }} {};\n", value.name,
                                 gap != 0 ? fmt::format("char yoke_gap[{}];", gap) : "", tag.name, made.name);
  return made;
}

typed_text write_tagged(kernel_writer& writer, const typed_text& value, const typed_text& tag,
                        std::size_t size) {
  const std::size_t alignment = std::max(std::gcd(value.type.size, widest_load), tag.type.size);
  stored_type both = tagged_type(value.type, tag.type,
                                 size != 0 ? size : round_up(value.type.size + tag.type.size, alignment));
  std::string made = writer.call_text(both, {value.type, tag.type},
                                      "$R $made; $made.yoke_value = $0; $made.yoke_tag = $1; return $made;",
                                      {value.value, tag.value});
  return {std::move(made), std::move(both)};
}

std::optional<operand_list> in_one_kernel(operand_list first, std::span<const operand> second) {
  const auto shape = std::ranges::find(first, operand_access::shape, &operand::use);
  const std::span<const std::byte> extents =
      shape != first.end() ? shape->value : std::span<const std::byte>();
  for (const operand& each : second) {
    if (each.use != operand_access::shape || extents.empty()) {
      first.push_back(each);
    } else if (!std::ranges::equal(each.value, extents)) {
      return std::nullopt;
    }
  }
  return first;
}

std::string write_search(kernel_writer& writer, const stored_type& key, const stored_type& needle,
                         const std::string& is_before, const std::vector<std::string>& arguments) {
  const stored_type count = stored_type_of<std::uint64_t>();
  return writer.call_text(
      count, {pointer_to(key), count, needle},
      fmt::format("uint64_t $first = 0; "
                  "for (uint64_t $choices = $1 + 1; $choices > 1; $choices -= $choices / 2) {{ "
                  "const {} $key = $0[$first + $choices / 2 - 1]; "
                  "$first += {} ? $choices / 2 : 0; }} "
                  "return $first;",
                  key.name, is_before),
      arguments);
}

}  // namespace yoke::detail
