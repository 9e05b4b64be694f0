// The rule by which batches size themselves.
#include "stream/admission.hpp"

#include <algorithm>
#include <cstdint>

namespace yoke::detail {
namespace {

constexpr double seconds_a_batch = 200e-6;
constexpr std::size_t growth = 4;
constexpr std::size_t largest_batch = 16384;
constexpr std::size_t batches_a_thread = 4;  // so that one slow batch does not idle the other workers at once

}  // namespace

admission::admission(std::size_t threads, std::size_t max_in_flight)
    : max_batches_(max_in_flight != 0 ? max_in_flight : batches_a_thread * threads),
      max_items_(max_in_flight != 0 ? max_in_flight : SIZE_MAX),
      max_batch_size_(std::clamp<std::size_t>(max_items_ / (2 * threads), 1, largest_batch)) {}

std::size_t admission::room() const noexcept {
  return batches_ < max_batches_ && batch_size_ <= max_items_ - items_ ? batch_size_ : 0;
}

void admission::enter(std::size_t items) noexcept {
  batches_ += 1;
  items_ += items;
}

void admission::leave(std::size_t items, double seconds) noexcept {
  batches_ -= 1;
  items_ -= items;
  const std::size_t most = std::min(std::max(batch_size_, growth * items), max_batch_size_);
  const double fitting = static_cast<double>(items) * seconds_a_batch / seconds;
  batch_size_ = static_cast<std::size_t>(std::clamp(fitting, 1.0, static_cast<double>(most)));
}

}  // namespace yoke::detail
