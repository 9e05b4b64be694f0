// A stage's name and error handler, and what they do when it throws.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace yoke::detail {

/// What a recording and a cost model call a stage.
struct stage_label {
  std::string name;  ///< Empty unless the user gave one.
  std::string_view kind;
};

/// Throws it past every handler, since no item is to blame.
[[noreturn]] void throw_as_fault_of_the_stage(const std::exception_ptr& failure);

class stage_policy {
 public:
  using handler = std::function<void(std::exception_ptr, std::uint64_t)>;

  // Every skeleton copies it many times, so these are compiled once.
  stage_policy() noexcept;
  stage_policy(const stage_policy& other) noexcept;
  stage_policy& operator=(const stage_policy& other) noexcept;
  stage_policy(stage_policy&& other) noexcept;
  stage_policy& operator=(stage_policy&& other) noexcept;
  ~stage_policy();

  void set_name(std::string name);
  void set_handler(handler handle);

  /// This, with `outer`'s name or handler where it has none.
  [[nodiscard]] stage_policy within(const stage_policy& outer) const;

  /// For a stage that does the work of both: the names that they have, and no handler.
  [[nodiscard]] stage_policy named_with(const stage_policy& next) const;

  [[nodiscard]] stage_label label(std::string_view kind) const;
  [[nodiscard]] bool has_handler() const noexcept { return handler_ != nullptr; }

  /// What `make()` returns, or nothing if it threw and the handler has been told. `position()` is the item's.
  template <class Position, class Make>
  [[nodiscard]] std::optional<std::invoke_result_t<const Make&>> attempt(const Position& position,
                                                                         const Make& make) const {
    try {
      return std::optional<std::invoke_result_t<const Make&>>(std::in_place, make());
    } catch (...) {
      recover(position());
      return std::nullopt;
    }
  }

  /// Gives the exception in flight to the handler, or throws it on.
  void recover(std::uint64_t position) const;

 private:
  struct serial_handler;

  std::shared_ptr<const std::string> name_;
  std::shared_ptr<serial_handler> handler_;
};

}  // namespace yoke::detail
