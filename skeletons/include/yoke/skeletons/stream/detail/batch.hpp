// The items of one graph message, with their type hidden so that the graph can be compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <yoke/core/detail/immovable.hpp>

namespace yoke::detail {

class payload {
 public:
  payload() = default;

  template <class T>
  static payload of(T value) {
    payload made;
    made.held_ = {new T(std::move(value)),
                  [](void* held) { delete static_cast<T*>(held); }};  // NOLINT(*-memory)
    return made;
  }

  /// `T` is the type that it was made of.
  template <class T>
  [[nodiscard]] T& as() const noexcept {
    return *static_cast<T*>(held_.get());
  }

  [[nodiscard]] bool empty() const noexcept { return held_ == nullptr; }

 private:
  std::unique_ptr<void, void (*)(void*)> held_{nullptr, nullptr};
};

struct origin {
  std::uint64_t position = 0;  ///< In the run's input.
  std::size_t rank = 0;        ///< Orders the items of one batch, of which several may share a position.
};

struct parcel;

/// Results of a batch that are still to be drawn.
struct remainder : immovable {
  virtual ~remainder() = default;

  /// Gives `into` at most that many, and sets the number to theirs. Returns whether they were the last.
  virtual bool draw(parcel& into, std::size_t& count) = 0;
};

/// What a stage sees of a batch.
struct parcel {
  template <class T>
  [[nodiscard]] std::vector<T>& items_as() const noexcept {
    return items.as<std::vector<T>>();
  }

  [[nodiscard]] origin origin_of(std::size_t index) const noexcept {
    return origins.empty() ? origin{is_end ? first : first + index, index} : origins[index];
  }

  /// Forgets the origins of the items at those indices, which ascend, among `size`.
  void drop(std::span<const std::size_t> dropped, std::size_t size);

  payload items;
  std::uint64_t first = 0;
  std::vector<origin> origins{};  ///< Empty while the items are the input's from `first` on.
  bool is_end = false;            ///< It starts empty, once all other batches have left the stream.
  std::unique_ptr<remainder> rest{};
};

}  // namespace yoke::detail
