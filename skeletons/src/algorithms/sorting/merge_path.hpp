// The launches that merge on a device, and that sort there by a comparison.
#pragma once

#include <string_view>

#include <yoke/skeletons/algorithms/sort.hpp>

#include "algorithms/sorting/device_steps.hpp"

namespace yoke::detail {

class merge_path {
 public:
  /// `value_size` is 0 if the keys have no values.
  merge_path(std::string_view name, const kernel_tuning& tuned, const ordering& order, std::size_t value_size)
      : name_(name), tuned_(&tuned), order_(&order), value_size_(value_size) {}

  /// That which merges tiles.
  [[nodiscard]] program& main_program() const { return program_for(step::merge_tiles); }

  void merge(const device_steps& on, const array_view& a, const array_view& b,
             const array_view& target) const;
  void sort(const device_steps& on, ping_pong& keys, ping_pong& values) const;

 private:
  enum class step : std::uint8_t { sort_tiles, find_splits, merge_tiles };

  [[nodiscard]] std::uint64_t items() const noexcept;
  [[nodiscard]] program& program_for(step which) const;
  [[nodiscard]] kernel write(step which) const;

  /// `pairs` is the size, run, span and b_first of kernels/merge.cl. The first call makes `splits`.
  void merge_pairs(const device_steps& on, std::size_t group_size, const std::vector<std::uint64_t>& pairs,
                   const array_view& b, const sort_arrays& from, const sort_arrays& to,
                   array_view& splits) const;

  std::string_view name_;
  const kernel_tuning* tuned_;
  const ordering* order_;
  std::size_t value_size_;
};

}  // namespace yoke::detail
