// The plan of a merge: one pass, whose blocks are even stretches of the result.
#include <algorithm>
#include <mutex>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/engine/part.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/algorithms/merge.hpp>

#include "algorithms/elements.hpp"
#include "algorithms/sorting/merge_path.hpp"

namespace yoke::detail {
namespace {

struct merge_arrays {
  array_view a;
  array_view b;
  array_view target;
};

// For each block and for the end, how many keys of `a` come before. Each search is confined by the one before
// it, so the pieces never overlap, whatever the comparison says.
std::vector<std::uint64_t> splits_of(const ordering& order, const merge_arrays& all, const blocking& blocks) {
  std::vector<std::uint64_t> splits{0};
  for (const std::uint64_t number : index_range{0, blocks.count()}) {
    const index_range own = blocks.elements_of({number, number + 1});
    const index_range possible{std::max(splits.back(), own.last - std::min(own.last, all.b.shape.size())),
                               std::min(splits.back() + own.size(), all.a.shape.size())};
    splits.push_back(partition_point(possible, [&](std::uint64_t i) {
      return !order.is_less(host_address(all.b, own.last - 1 - i), host_address(all.a, i));
    }));
  }
  return splits;
}

// Returns false, with nothing written, if the device has no room.
bool try_merge_on(const device_steps& on, const merge_path& launches, const merge_arrays& own) {
  if (own.target.shape.size() > on.tuned().most_keys_on_a_device) return false;
  try {
    const array_view place = on.with_room(own.target);
    launches.merge(on, on.with_elements(own.a), on.with_elements(own.b), place);
    on.deliver(place, own.target);
    return true;
  } catch (const out_of_memory&) {
    return false;
  }
}

void merge_apart(const plan& steps, const ordering& order, core_merge merge_on_core,
                 const merge_arrays& all) {
  const std::uint64_t size = all.target.shape.size();
  const blocking blocks{
      {1, size}, {1, std::max(divide_up(size, steps.tuned().usual_grains), steps.tuned().usual_block)}};
  std::once_flag are_found;
  std::vector<std::uint64_t> splits;
  const auto pieces_on_host = [&](index_range part) {
    std::call_once(are_found, [&] { splits = splits_of(order, all, blocks); });
    const index_range own = blocks.elements_of(part);
    return merge_arrays{
        as_host_memory(all.a.rows({splits[part.first], splits[part.last]})),
        as_host_memory(all.b.rows({own.first - splits[part.first], own.last - splits[part.last]})),
        as_host_memory(all.target.rows(own))};
  };
  const auto on_core = [&](index_range part) {
    const auto [a, b, target] = pieces_on_host(part);
    merge_on_core(host_address(a), a.shape.size(), host_address(b), b.shape.size(), host_address(target));
  };
  const merge_path launches(steps.name(), steps.tuned().kernels, order, 0);
  const std::array operands{operand{operand_access::whole, &all.a}, operand{operand_access::whole, &all.b},
                            operand{operand_access::written, &all.target}};
  const auto no_launch = [](const launch_piece&) { return launch_shape(); };
  pass work{.code = &launches.main_program(),
            .blocks = blocks,
            .operands = operands,
            .on_core = on_core,
            .on_device = no_launch};
  const auto on_device = [&](const context& run, device where, index_range part) {
    const device_steps on(steps.name(), run, where);
    if (part.size() == blocks.count() && try_merge_on(on, launches, all)) return;
    fetch_to_host(run, work, part);
    write_on_host(run, work, part, [&] {
      in_halves(
          part, [&](index_range some) { return try_merge_on(on, launches, pieces_on_host(some)); }, on_core);
    });
  };
  work.in_steps = on_device;
  steps.execute(work);
}

}  // namespace

void merge_compared(std::string_view name, const ordering& order, core_merge on_core, const array_view& a,
                    const array_view& b, const array_view& target) {
  const plan steps(name, order.of_function);
  target.data->begin_access(name, target.range(), access::overwrite);
  if (target.shape.size() == 0) return;
  const array_view place = target.overlaps(a) || target.overlaps(b) || has_captured_array(order.of_function)
                               ? target.successor(target.shape)
                               : target;
  merge_apart(steps, order, on_core, {a, b, place});
  steps.deliver(place, target);
}

}  // namespace yoke::detail
