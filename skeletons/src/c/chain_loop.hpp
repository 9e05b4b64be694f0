// A chain on a core: each function's own vector loop in turn, over a tile that stays in the first cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <yoke/skeletons/data/detail/host_loop.hpp>

#include "c/chain.hpp"

namespace yoke::detail::c {

/// The chain must outlive it.
class chain_loop final : public host_loop {
 public:
  explicit chain_loop(const chain& calls);

  void run(const area& own, const strided_memory* inputs, const strided_memory* outputs) const override;

 private:
  void prefetch(std::uint64_t first, std::size_t step) const;
  void run_tile(std::uint64_t first, std::uint64_t count, std::byte* buffers, std::byte* results) const;

  const chain* calls_;
  std::vector<std::size_t> buffer_of_;  // for each step but the last
  std::size_t buffers_ = 0;
  std::size_t buffer_bytes_ = 0;
  std::uint64_t tile_ = UINT64_MAX;  // in elements
};

}  // namespace yoke::detail::c
