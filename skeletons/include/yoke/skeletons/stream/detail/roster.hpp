// Setting a batch's items aside while others go through some stages, and putting them back in order.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/batch.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// Numbers the items that a batch has when it enters a skeleton. Its pieces have separate numbers, so they
/// may use the same slots at once.
class roster {
 public:
  roster(const parcel& batch, std::size_t size);

  [[nodiscard]] std::size_t size() const noexcept { return origins_.size(); }
  [[nodiscard]] std::size_t number_of(origin item) const noexcept { return first_from(item.rank); }

  /// Moves the batch's items to their slots.
  template <class T>
  void put(parcel& batch, result_slots<T>& places) const {
    const auto items = batch.begin_of<T>();
    for (std::size_t i = 0, count = batch.size_of<T>(); i < count; ++i)
      places[number_of(batch.origin_of(i))].emplace(parcel::take<T>(items, i));
  }

  /// Gives the batch new items: the optional `get(number)` for each number that it stands for, up to any
  /// that has failed.
  template <class T, class Get>
  void load(parcel& batch, const Get& get) const {
    const index_range numbers = numbers_of(batch);
    std::vector<T> items;
    items.reserve(numbers.size());
    batch.origins.clear();
    for (const std::size_t number : numbers) {
      std::optional<T> item = get(number);
      if (!item) continue;
      items.push_back(*std::move(item));
      batch.origins.push_back(origins_[number]);
    }
    batch.items = payload::of(std::move(items));
  }

 private:
  [[nodiscard]] std::size_t first_from(std::size_t rank) const noexcept;
  [[nodiscard]] index_range numbers_of(const parcel& batch) const noexcept;

  std::vector<origin> origins_;
};

/// Leaves the slot empty.
template <class T>
std::optional<T> vacate(std::optional<T>& slot) {
  std::optional<T> held = std::move(slot);
  slot.reset();
  return held;
}

}  // namespace yoke::detail
