// Feeding a stage the items that it has left of a batch, in pieces that are sized afresh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "stream/admission.hpp"
#include "stream/message.hpp"

namespace yoke::detail {

class flow;

/// The pieces of a batch set off once its first has left the stream. Nothing is ahead of them then, so they
/// can always advance, and the other batches that are cut hold no more than their first pieces.
class resumer final : public batch_owner {
 public:
  /// Takes a piece to the stage.
  using entrance = std::function<void(batch*)>;

  explicit resumer(flow& run) noexcept : run_(&run) {}

  /// Returns the first piece, which has the results so far. `again` must last as long as the run.
  [[nodiscard]] batch& cut(batch& whole, const entrance& again);

  void retire(batch& done) override;
  [[nodiscard]] bool has_in_flight(function_ref<bool(const batch&)> is_wanted) override;

 private:
  struct piece;

  struct cut_batch {
    cut_batch(batch& cut, const entrance& to_stage, std::size_t threads)
        : whole(&cut), again(&to_stage), bound(threads, 0) {}

    batch* whole;
    const entrance* again;
    admission bound;
    overrun needs;
    parcel pattern;  // what its pieces have in common, with the ranks that are left
    std::unique_ptr<leftovers> left;
    std::size_t taken = 0;
    std::uint64_t pieces = 0;
    std::uint64_t next_turn = 0;
    std::size_t in_flight = 0;
    bool is_dealt = false;
  };

  struct piece : batch {
    std::list<cut_batch>::iterator of;
    std::list<piece>::iterator self;
  };

  piece& add_piece(std::list<cut_batch>::iterator of, bool is_last);
  piece* next_piece(std::list<cut_batch>::iterator of);

  flow* run_;
  std::mutex mutex_;
  std::list<cut_batch> cuts_;
  std::list<piece> pieces_;
  std::size_t resuming_ = 0;  // batches of a feeder's. Only after `unordered()` are there several.
  std::uint64_t next_turn_ = std::uint64_t{1} << 63;
};

}  // namespace yoke::detail
