// The items of one graph message, with their type hidden so that the graph can be compiled once.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/error.hpp>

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

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw cancelled();
}

/// Replaces a `std::vector<In>` by the vector of the worker's results.
template <class In, class Worker>
void transform_batch(Worker& worker, payload& items) {
  const std::stop_token& stop = current_context().stop;
  auto& inputs = items.as<std::vector<In>>();
  std::vector<std::invoke_result_t<Worker&, In>> results;
  results.reserve(inputs.size());
  for (auto&& item : inputs) {
    throw_if_stopped(stop);
    results.push_back(worker(std::move(item)));
  }
  items = payload::of(std::move(results));
}

/// Places for results that arrive in any order and from any thread, and need no default constructor.
template <class T>
using slots = std::vector<std::optional<T>>;

/// Every slot must be filled.
template <class T>
std::vector<T> take_all(slots<T>& filled) {
  std::vector<T> values;
  values.reserve(filled.size());
  for (std::optional<T>& slot : filled) values.push_back(*std::move(slot));  // NOLINT(*-optional-access)
  return values;
}

}  // namespace yoke::detail
