// One launch finds where each tile begins in both runs, unless they are few, and another merges the tiles.
#include "algorithms/sorting/merge_path.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>

#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view merge_text =
#include "merge.cl.inc"
    ;

}  // namespace

// Odd, so that work-items' keys lie in different banks.
std::uint64_t merge_path::items() const noexcept {
  return tuned_->merge_items / std::min<std::size_t>(divide_up(order_->key.size, sizeof(std::uint32_t)), 4) |
         1;
}

program& merge_path::program_for(step which) const {
  return order_->programs->get(
      name_, *tuned_, order_->of_function, {static_cast<int>(which), value_size_},
      [&] { return order_->is_portable ? std::optional(write(which)) : std::nullopt; });
}

kernel merge_path::write(step which) const {
  kernel_writer writer(*tuned_, 1, has_captured_array(order_->of_function));
  writer.define_macro("YOKE_A", writer.ranged_input(order_->key));
  writer.define_macro("YOKE_B", writer.ranged_input(order_->key));
  if (which == step::find_splits) {
    writer.define_macro("YOKE_NEW_SPLITS", writer.output(stored_type_of<std::uint64_t>()));
  } else {
    if (value_size_ != 0) writer.define_macro("YOKE_VALUES", writer.ranged_input(opaque_type(value_size_)));
    if (which == step::merge_tiles)
      writer.define_macro("YOKE_SPLITS", writer.ranged_input(stored_type_of<std::uint64_t>()));
    writer.define_macro("YOKE_MERGED_KEYS", writer.output(order_->key));
    if (value_size_ != 0) writer.define_macro("YOKE_MERGED_VALUES", writer.output(opaque_type(value_size_)));
  }
  writer.define_macro("YOKE_LESS(a, b)", order_->write_less(writer));
  writer.define_constant("yoke_groups", value_size_ == 0 ? 6 : 4);
  writer.define_constant("yoke_items", items());
  if ((items() * (order_->key.size + sizeof(std::uint16_t)) + 2 * sizeof(std::uint64_t)) *
          tuned_->group_size <=
      tuned_->group_memory)
    writer.define_macro("YOKE_HOLDS_KEYS", "");
  return writer.build("YOKE_A[0]", order_->key, merge_text,
                      which == step::find_splits ? "yoke_merge_splits" : "yoke_merge_tiles");
}

void merge_path::merge_pairs(const device_steps& on, std::size_t group_size,
                             const std::vector<std::uint64_t>& pairs, const array_view& b,
                             const sort_arrays& from, const sort_arrays& to, array_view& splits) const {
  const std::uint64_t tile = items() * group_size;
  const std::uint64_t tiles = divide_up(to.size(), tile);
  const bool has_few_tiles = tiles < group_size;  // which find their own splits, and read none
  if (!has_few_tiles) {
    const prior before = splits.data ? prior::kept : prior::zeros;
    if (!splits.data) splits = on.fresh(1 + tiles, sizeof(std::uint64_t));
    program& finding = program_for(step::find_splits);
    const std::size_t finders = on.group_size_for(finding);
    launch_shape of_finders{divide_up(tiles, finders - 1), pairs};
    of_finders.numbers.push_back(tile);
    on.launch(finding, of_finders, finders, {from.keys, b}, {splits}, before, order_->of_function);
  }
  on.launch(main_program(), {tiles, pairs}, group_size,
            {from.keys, b, from.values, has_few_tiles ? b : splits}, {to.keys, to.values}, prior::none,
            order_->of_function);
}

void merge_path::merge(const device_steps& on, const array_view& a, const array_view& b,
                       const array_view& target) const {
  const std::uint64_t size = target.shape.size();
  array_view splits;
  merge_pairs(on, on.group_size_for(main_program()), {size, a.shape.size(), size, a.shape.size()}, b, {a},
              {target}, splits);
}

void merge_path::sort(const device_steps& on, ping_pong& keys, ping_pong& values) const {
  program& sorting = program_for(step::sort_tiles);
  const std::size_t group_size = std::min(on.group_size_for(sorting), on.group_size_for(main_program()));
  const std::uint64_t size = keys.current().shape.size();
  const std::uint64_t tile = items() * group_size;
  const std::uint64_t passes = 1 + std::bit_width(divide_up(size, tile) - 1);
  keys.expect(passes);
  values.expect(passes);
  array_view splits;
  for (std::uint64_t done = 0; done < passes; ++done, keys.flip(), values.flip()) {
    if (done == 0) {
      on.launch(sorting, {divide_up(size, tile), {size, 0, 0, 0}}, group_size,
                {keys.current(), keys.current(), values.current()}, {keys.next(), values.next()}, prior::none,
                order_->of_function);
    } else {
      merge_pairs(on, group_size, {size, tile << (done - 1), tile << done, 0}, keys.current(),
                  {keys.current(), values.current()}, {keys.next(), values.next()}, splits);
    }
  }
}

}  // namespace yoke::detail
