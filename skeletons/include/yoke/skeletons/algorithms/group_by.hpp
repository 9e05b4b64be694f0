// `group_by`: a total for each distinct key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <yoke/skeletons/algorithms/segments.hpp>
#include <yoke/skeletons/algorithms/sort.hpp>

namespace yoke {
namespace detail {

/// Combines each value into `totals[its group]`. Groups are numbered as they first appear, and `known` have
/// so far.
using group_fold = function_ref<void(const void* values, std::span<const std::uint32_t> groups,
                                     std::uint32_t known, void* totals)>;

/// The totals within each block of the input, by hash tables. Nothing if a sort had better come first, since
/// keys repeat too seldom.
[[nodiscard]] std::optional<sort_arrays> totals_of_blocks(const element_source& keys, scalar_type type,
                                                          const operand_list& inputs, const folding& fold,
                                                          group_fold combine_groups, program_cache& programs);

template <class Sum, class Keys, class Values, class Op>
[[nodiscard]] std::optional<sort_arrays> fewer_pairs(const Keys& keys, const Values& values, const Op& op) {
  if constexpr (device_number<typename Keys::value_type>) {
    const auto combine_groups = [&](const void* from, std::span<const std::uint32_t> groups,
                                    std::uint32_t known, void* to) {
      detail::run_on_core(
          [&op, groups, known, own = static_cast<const Sum*>(from), totals = static_cast<Sum*>(to)] {
            std::uint32_t next = known;
            for (std::size_t i = 0; i < groups.size(); ++i) {
              if (groups[i] == next) [[unlikely]] {
                totals[next++] = own[i];
              } else {
                totals[groups[i]] = detail::combine(op, totals[groups[i]], own[i]);
              }
            }
          });
    };
    static constinit program_cache programs;
    const Sum sample = detail::any_value<Sum>();
    return detail::totals_of_blocks(
        typed_source(keys), scalar_type_of<typename Keys::value_type>, detail::operands_of(values),
        typed_folding(values, {values.shape().size(), 1}, op, sample, false), combine_groups, programs);
  }
  return std::nullopt;
}

}  // namespace detail

/// A pair of vectors: the distinct keys in ascending order, and for each its values combined by `op`, in
/// their order. `op` and the types are as for `reduce_by_key`, and floating-point totals repeat on one
/// device. NaNs are one group, and so are -0 and +0. Throws `argument_error` if the sizes differ.
template <detail::sequence_source Keys, detail::sequence_source Values, std::copy_constructible Op>
[[nodiscard]] auto group_by(const Keys& keys, const Values& values, Op op) {
  using key = typename Keys::value_type;
  using sum = detail::total_of<Op, Values>;
  constexpr std::string_view name = "group_by";
  detail::check_same_size(name, keys.shape().size(), values.shape().size());
  const auto key_node = detail::repeatable_node(keys);
  const auto value_node = detail::fused_node(values);
  std::optional<detail::sort_arrays> pairs = detail::fewer_pairs<sum>(key_node, value_node, op);

  const std::uint64_t size = pairs ? pairs->size() : keys.shape().size();
  const detail::sort_arrays sorted{detail::fresh_line(size, sizeof(key)),
                                   detail::fresh_line(size, sizeof(sum))};
  if (!pairs)
    pairs = {detail::stored<key>(name, key_node, &sorted.keys),
             detail::stored<sum>(name, value_node, &sorted.values)};
  detail::sort_stored<key, true>(name, std::less<>(), *pairs, sorted);
  return detail::reduce_runs(name, detail::node_on<key>(sorted.keys), detail::node_on<sum>(sorted.values), op,
                             detail::comparison_for<key>(std::less<>()));
}

}  // namespace yoke
