// The rule by which batches size themselves.
#include "stream/admission.hpp"

#include <algorithm>
#include <utility>

namespace yoke::detail {
namespace {

constexpr double seconds_a_batch = 600e-6;
constexpr std::size_t growth_for_launches = 16;
constexpr std::size_t largest_launch = 262144;
constexpr double weight_of_a_batch = 1.0 / 16;
constexpr double fading_of_the_longest = 0.995;
constexpr double fading_of_the_slowest_few = 0.9997;
constexpr std::size_t usual_batches_a_thread = 4;
constexpr std::size_t most_batches_a_thread = 32;
constexpr std::size_t least_batches_a_thread = 2;  // however large or young they are
constexpr std::size_t bytes_a_batch = std::size_t{2} << 20;
constexpr std::size_t most_resources = 256;  // well within the usual 1,024 open files

}  // namespace

admission::admission(std::size_t threads, std::size_t max_in_flight)
    : threads_(threads), max_in_flight_(max_in_flight) {}

void admission::allow_for_gpus() noexcept {
  has_gpus_ = true;
  bytes_a_thread_ = std::size_t{64} << 20;
}

void admission::allow_for_launches() noexcept {
  growth_ = growth_for_launches;
  largest_batch_ = largest_launch;
}

void admission::allow_for_results_of(std::size_t bytes) noexcept {
  largest_result_ = std::max(largest_result_, bytes);
}

// A stage may make twice the bytes that a batch is sized for, and all batches a quarter more than they were
// admitted for, so that ordinary variation cuts none.
batch_limits admission::limits() const noexcept {
  const std::size_t bytes = threads_ * bytes_a_thread_;
  return {.weigh = {bytes / most_resources},
          .bytes = 2 * bytes_a_batch,
          .is_timed = true,
          .bytes_of_source = max_in_flight_ == 0 ? bytes + bytes / 4 : SIZE_MAX};
}

// Enough for the other workers to go on while order is kept behind an unusually slow batch. Where a
// serial stage sets the pace, more batches would only queue up before it. Nor does one stall of the machine
// call for more, so slow batches count only if they recur, or if a GPU's results wait behind them.
std::size_t admission::max_batches() const noexcept {
  if (max_in_flight_ != 0) return max_in_flight_;
  if (is_growing_) return least_batches_a_thread * threads_;  // more would only be more that are too small
  const double a_round = std::max(mean_seconds_, static_cast<double>(threads_) * mean_serial_seconds_);
  const double slow = has_gpus_ ? longest_seconds_ : std::min(longest_seconds_, slowest_few_.back());
  const double spread = a_round > 0 ? std::min<double>(slow / a_round, most_batches_a_thread) : 0;
  return threads_ * std::clamp(static_cast<std::size_t>((has_gpus_ ? 8 : 2) * spread), usual_batches_a_thread,
                               most_batches_a_thread);
}

bool admission::holds_enough_bytes() const noexcept {
  if (batches_ < least_batches_a_thread * threads_) return false;
  const double expected = mean_items_ > 0 ? static_cast<double>(items_) * mean_bytes_ / mean_items_ : 0;
  return std::max({bytes_, static_cast<std::size_t>(expected), items_ * largest_result_}) >=
         threads_ * bytes_a_thread_;
}

std::size_t admission::room() const noexcept {
  const std::size_t max_items =
      max_in_flight_ != 0 ? max_in_flight_ : usual_batches_a_thread * threads_ * largest_batch_;
  const bool is_full = batches_ >= max_batches() || batch_size_ > max_items - items_ ||
                       (max_in_flight_ == 0 && holds_enough_bytes());
  return is_full ? 0 : batch_size_;
}

void admission::enter(entry batch) noexcept {
  batches_ += 1;
  items_ += batch.items;
  bytes_ += batch.bytes;
}

void admission::leave(entry batch, double seconds, std::size_t bytes, double serial_seconds) noexcept {
  batches_ -= 1;
  items_ -= batch.items;
  bytes_ -= batch.bytes;
  if (batch.items == 0) return;
  const double weight = mean_items_ == 0 ? 1 : weight_of_a_batch;
  mean_items_ += weight * (static_cast<double>(batch.items) - mean_items_);
  mean_seconds_ += weight * (seconds - mean_seconds_);
  mean_bytes_ += weight * (static_cast<double>(bytes) - mean_bytes_);
  mean_serial_seconds_ += weight * (serial_seconds - mean_serial_seconds_);
  double own = seconds - serial_seconds;
  longest_seconds_ = std::max(own, fading_of_the_longest * longest_seconds_);
  for (double& each : slowest_few_) {
    each *= fading_of_the_slowest_few;
    if (own > each) std::swap(own, each);
  }

  const std::size_t largest =
      max_in_flight_ != 0 ? std::clamp<std::size_t>(max_in_flight_ / (2 * threads_), 1, largest_batch_)
                          : largest_batch_;
  const std::size_t most = std::min(std::max(batch_size_, growth_ * batch.items), largest);
  const double by_time = mean_items_ * seconds_a_batch / mean_seconds_;
  const double bytes_an_item =
      std::max({mean_bytes_ / mean_items_, static_cast<double>(bytes) / static_cast<double>(batch.items),
                static_cast<double>(largest_result_)});
  const double fitting = std::min(by_time, bytes_a_batch / bytes_an_item);
  is_growing_ = most < largest && fitting > static_cast<double>(most);
  batch_size_ = static_cast<std::size_t>(std::clamp(fitting, 1.0, static_cast<double>(most)));
}

}  // namespace yoke::detail
