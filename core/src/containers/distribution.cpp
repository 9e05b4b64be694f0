// The devices of a distribution, and each one's rows.
#include <algorithm>
#include <optional>

#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/distribution.hpp>
#include <yoke/core/placement.hpp>

namespace yoke {

distribution distribution::overlap(std::size_t halo, std::string_view devices) {
  std::optional<on> named;
  if (!devices.empty()) named.emplace(devices);
  const detail::context& where = detail::current_context();

  distribution made;
  made.halo_ = halo;
  if (where.automatic) {
    detail::find_gpus({}, {}, [&](device gpu) {
      made.devices_.push_back(gpu);
      return true;
    });
  }
  if (made.devices_.empty()) made.devices_ = where.devices;
  return made;
}

distribution distribution::block(std::string_view devices) { return overlap(0, devices); }

distribution distribution::copy(std::string_view devices) { return overlap(SIZE_MAX, devices); }

distribution distribution::single(std::string_view devices) {
  distribution made = block(devices);
  made.devices_.erase(made.devices_.begin() + 1, made.devices_.end());
  return made;
}

index_range distribution::block_of(std::size_t index, std::uint64_t rows) const noexcept {
  const auto start_of = [&](std::uint64_t i) {
    return rows / devices_.size() * i + std::min(i, rows % devices_.size());
  };
  return {start_of(index), start_of(index + 1)};
}

index_range distribution::held_by(std::size_t index, std::uint64_t rows) const noexcept {
  const index_range own = block_of(index, rows);
  return {own.first - std::min(halo_, own.first), own.last + std::min(halo_, rows - own.last)};
}

}  // namespace yoke
