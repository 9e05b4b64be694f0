// The items of one graph message, with their type hidden so that the graph can be compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/detail/payload.hpp>
#include <yoke/core/index_range.hpp>
#include <yoke/skeletons/stream/detail/quota.hpp>

namespace yoke::detail {

struct origin {
  std::uint64_t position = 0;  ///< In the run's input.
  std::size_t rank = 0;        ///< Orders the items of one batch, of which several may share a position.
};

struct parcel;

/// Results of a batch that are still to be drawn.
struct remainder : immovable {
  virtual ~remainder() = default;

  /// Gives `into` at most that many, and sets the number to theirs. Returns whether they were the last. A
  /// failure comes in `into`, after the results before it.
  virtual bool draw(parcel& into, std::size_t& count) = 0;
};

/// The items of a batch that a stage has left for later, having spent its quota.
struct leftovers {
  /// Gives what the stage needs to go on with those of the batch's items. They are never asked for twice.
  using taker = std::function<payload(index_range)>;

  taker take;
  index_range indices;
  std::vector<origin> origins;  ///< One for each.
  bool is_end = false;
};

/// Such items are read from the run's input by the first stage, and not copied for it.
template <class T>
concept lendable = std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T> &&
                   std::is_trivially_move_constructible_v<T> && !std::is_same_v<T, bool>;

/// What a stage sees of a batch.
///
/// When an item throws, the stage keeps the results of the items before it and calls `fail_at`. Those still
/// go to the sink, as they would in a loop. If the stage itself throws, the whole batch is lost.
///
/// When its quota is spent, it keeps the results so far and calls `leave`. The batch is then cut into
/// pieces: those results go on as the first, and the stage is given the others as the stream has room.
struct parcel {
  template <class T>
  [[nodiscard]] std::vector<T>& items_as() {
    if constexpr (lendable<T>) {
      if (items.empty())
        items = payload::of(
            std::vector<T>(begin_of<T>(), begin_of<T>() + static_cast<std::ptrdiff_t>(lent_count)));
    }
    return items.as<std::vector<T>>();
  }

  /// These two leave lent items where they are, so nothing may be written through the iterator.
  template <class T>
  [[nodiscard]] auto begin_of() const noexcept {
    if constexpr (lendable<T>) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): moving such an item only reads it
      const std::span<T> borrowed(static_cast<T*>(const_cast<void*>(lent)), lent_count);
      return (items.empty() ? borrowed : std::span<T>(items.as<std::vector<T>>())).begin();
    } else {
      return items.as<std::vector<T>>().begin();
    }
  }
  template <class T>
  [[nodiscard]] std::size_t size_of() const noexcept {
    return items.empty() ? lent_count : items.as<std::vector<T>>().size();
  }

  /// Gives up an item.
  template <class T>
  [[nodiscard]] static T take(auto begin, std::size_t index) {
    return static_cast<T>(std::move(begin[static_cast<std::ptrdiff_t>(index)]));
  }

  /// Gives up its items, with a copy of their origins.
  [[nodiscard]] parcel take_input();

  [[nodiscard]] origin origin_of(std::size_t index) const noexcept {
    return origins.empty() ? origin{is_end ? first : first + index, index} : origins[index];
  }

  /// Notes that the item at that index threw.
  void fail_at(std::size_t index, std::exception_ptr thrown) noexcept;

  /// The same for what would have come after all its items.
  void fail_at_end(std::exception_ptr thrown) noexcept;

  /// Notes that those of its items, which are the last, are left for later.
  void leave(index_range indices, leftovers::taker take);

  void note_bytes(std::size_t held) noexcept { bytes = held > bytes ? held : bytes; }

  /// The notes of the innermost skeleton that keeps any.
  template <class T>
  [[nodiscard]] T& notes_as() const noexcept {
    return *static_cast<T*>(notes.back().get());
  }

  payload items{};  ///< Empty while they are lent.
  std::uint64_t first = 0;
  std::vector<origin> origins{};  ///< Empty while the items are the input's from `first` on.
  bool is_end = false;            ///< It starts empty, once all other batches have left the stream.
  const void* lent = nullptr;
  std::size_t lent_count = 0;
  std::unique_ptr<remainder> rest{};
  std::exception_ptr failure{};        ///< Until the run takes it.
  std::size_t failed_rank = SIZE_MAX;  ///< No item from this rank on may go further.

  batch_limits limits{};
  std::size_t bytes = 0;  ///< The most that it has held.
  std::unique_ptr<leftovers> left{};
  bool is_resumed = false;                     ///< Its `items` are what a `leftovers::taker` gave.
  bool is_served = false;                      ///< An asynchronous stage's shortcut has done its items.
  index_range ranks{0, SIZE_MAX};              ///< Those that it stands for, if it is a piece.
  std::vector<std::shared_ptr<void>> notes{};  ///< Of the skeletons that it is inside. Its pieces share them.
};

/// Leaves the batch's items from that index on for later. Its `items` are gone afterwards.
template <class T>
void leave_items(parcel& batch, std::size_t index) {
  const std::size_t size = batch.items_as<T>().size();
  batch.leave({index, size}, [all = std::make_shared<payload>(std::move(batch.items))](index_range own) {
    const auto begin = std::make_move_iterator(all->as<std::vector<T>>().begin());
    return payload::of(std::vector<T>(begin + static_cast<std::ptrdiff_t>(own.first),
                                      begin + static_cast<std::ptrdiff_t>(own.last)));
  });
}

/// Which of a batch's items have given no result, up to the first that threw.
class losses {
 public:
  losses() noexcept;
  losses(losses&& other) noexcept;
  losses& operator=(losses&& other) noexcept;
  ~losses();

  /// Indices must ascend.
  void note_dropped(std::size_t index) { dropped_.push_back(index); }

  /// The exception in flight, or `thrown`, is that of the next item.
  void note_failure() noexcept;
  void note_failure(const std::exception_ptr& thrown) noexcept;

  /// Gives the batch that many `results` as its items, with their origins and the failure.
  void apply_to(parcel& batch, payload results, std::size_t count);

 private:
  std::vector<std::size_t> dropped_;
  std::exception_ptr failure_;
};

}  // namespace yoke::detail
