// A batch as the flow graph sees it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/skeletons/stream/detail/batch.hpp>

#include "stream/admission.hpp"

namespace yoke::detail {

class batch_owner;

/// Where a loop would come to a batch: its number at the source, and then among the pieces of each batch that
/// it was cut or drawn from.
using loop_order = std::vector<std::uint64_t>;

/// A batch's place in line for a serial stage. Places are linked and not just counted, so that a batch's
/// pieces fit in where it was.
struct turn {
  static constexpr std::uint64_t any_time = UINT64_MAX;

  std::uint64_t own = 0;  ///< The first is 0.
  std::uint64_t next = 1;

  /// Earlier batches come round again, so a piece cannot hold up a stage there. It goes at `any_time`.
  bool is_in_loop = false;

  bool ends_its_batch = true;  ///< It is not cut, or is the last piece.
};

/// Graph messages must be copyable, so they are pointers to these. A serial stage must send a message for one
/// that has to wait its turn, and that is null.
struct batch {
  /// Tells its source's `needs` the most that it has held. Several partitions may call it at once.
  void count_bytes(std::size_t held) noexcept {
    for (std::size_t before = counted_bytes; needs != nullptr && before < held;) {
      if (counted_bytes.compare_exchange_weak(before, held))
        needs->bytes += held - std::exchange(before, held);
    }
  }

  /// Takes its own out of them, as it retires.
  void leave_needs() noexcept {
    if (needs == nullptr) return;
    needs->bytes -= counted_bytes.exchange(0);
    needs->cut_batches -= std::exchange(is_cut, false) ? 1 : 0;
  }

  parcel cargo;
  std::vector<turn> turns;  ///< One more for each loop or branch that it is inside; the innermost is last.
  loop_order order;
  bool is_lost = false;  ///< A stage threw, and left nothing for later ones.
  bool is_cut = false;
  bool is_admitted = false;  ///< It has waited at a serial stage, and now has its turn.
  admission::entry inputs;
  double seconds = 0;
  double serial_seconds = 0;  ///< The most of them that one serial stage took.
  batch_owner* home = nullptr;
  overrun* needs = nullptr;  ///< Null for a first piece, which stands for the batch that it was cut from.
  std::atomic<std::size_t> counted_bytes = 0;
  batch* parent = nullptr;  ///< Whose results it has, if they were drawn.
  std::atomic<std::size_t> holders =
      0;  ///< The partitions that work on it, or its children and their feeder.
};

/// What sends batches into the graph.
class batch_owner : immovable {
 public:
  virtual ~batch_owner() = default;

  /// Takes back one that has left the stream.
  virtual void retire(batch& done) = 0;

  [[nodiscard]] virtual bool has_in_flight(function_ref<bool(const batch&)> is_wanted) = 0;
};

}  // namespace yoke::detail
