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

class oversight {
 public:
  using handler = std::function<void(std::exception_ptr, std::uint64_t)>;

  void set_name(std::string name);
  void set_handler(handler handle);

  /// This, with `outer`'s name or handler where it has none.
  [[nodiscard]] oversight within(const oversight& outer) const;

  [[nodiscard]] stage_label label(std::string_view kind) const { return {name_ ? *name_ : "", kind}; }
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

 private:
  struct serial_handler;

  // Gives the exception in flight to the handler, or throws it on.
  void recover(std::uint64_t position) const;

  std::shared_ptr<const std::string> name_;
  std::shared_ptr<serial_handler> handler_;
};

}  // namespace yoke::detail
