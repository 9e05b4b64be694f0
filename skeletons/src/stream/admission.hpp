// When a run reads more input, and how much: the bound on memory and the size of batches.
#pragma once

#include <array>
#include <cstddef>

#include <yoke/skeletons/stream/detail/quota.hpp>

namespace yoke::detail {

/// A batch's way through a small graph costs about ten microseconds, so batches grow until that does not
/// show.
class admission {
 public:
  /// `max_in_flight` counts items; 0 bounds the batches and their bytes instead.
  admission(std::size_t threads, std::size_t max_in_flight);

  /// The most items for the next batch, or 0 if the stream is full.
  [[nodiscard]] std::size_t room() const noexcept;

  [[nodiscard]] batch_limits limits() const noexcept;

  /// A batch as it comes from its source.
  struct entry {
    std::size_t items = 0;
    std::size_t bytes = 0;
  };

  void enter(entry batch) noexcept;

  /// `seconds` is the time that the source and the stages spent on the batch, and `bytes` the most that it
  /// held. `serial_seconds` is the most of that time that one serial stage took.
  void leave(entry batch, double seconds, std::size_t bytes, double serial_seconds = 0) noexcept;

  [[nodiscard]] bool is_empty() const noexcept { return batches_ == 0; }

  /// A GPU gets through many items while a core has one, and all of them wait behind that one.
  void allow_for_gpus() noexcept;

  void allow_for_launches() noexcept;
  void allow_for_results_of(std::size_t bytes) noexcept;

  void allow_for_workers(std::size_t count) noexcept { threads_ += count; }

 private:
  [[nodiscard]] std::size_t max_batches() const noexcept;
  [[nodiscard]] bool holds_enough_bytes() const noexcept;

  std::size_t threads_;
  std::size_t max_in_flight_;
  std::size_t growth_ = 4;
  std::size_t largest_batch_ = 32768;
  std::size_t bytes_a_thread_ = std::size_t{16} << 20;
  std::size_t largest_result_ = 1;
  std::size_t batch_size_ = 1;
  bool is_growing_ = true;
  bool has_gpus_ = false;
  std::size_t batches_ = 0;
  std::size_t items_ = 0;
  std::size_t bytes_ = 0;

  // Of recent batches, with the older ones counting less.
  double mean_items_ = 0;
  double mean_seconds_ = 0;
  double mean_bytes_ = 0;
  double mean_serial_seconds_ = 0;
  double longest_seconds_ = 0;           // without its serial seconds
  std::array<double, 6> slowest_few_{};  // likewise, over far more batches, in descending order
};

}  // namespace yoke::detail
