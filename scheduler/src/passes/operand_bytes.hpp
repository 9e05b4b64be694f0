// How large a pass's operands are, and where they lie.
#pragma once

#include <optional>
#include <span>

#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

[[nodiscard]] double bytes_of(const operand& each);
[[nodiscard]] double bytes_read_by(std::span<const operand> operands);

/// Those that are written to containers, and so stay where they are made.
[[nodiscard]] double bytes_kept_by(std::span<const operand> operands);

/// Those that would have to cross the bus first.
[[nodiscard]] double bytes_missing_on(device where, const operand& each);

/// Whether it goes through a GPU at each pass, and never stays there.
[[nodiscard]] bool must_stream(const operand& each, device gpu);

/// False for totals that go straight to the host, which are too few to matter.
[[nodiscard]] bool has_bulk(const operand& each);

/// The device that has more of an input than the host has.
[[nodiscard]] std::optional<device> main_holder_of(const operand& each);
[[nodiscard]] inline bool is_mostly_on_a_device(const operand& each) {
  return main_holder_of(each).has_value();
}

}  // namespace yoke::detail
