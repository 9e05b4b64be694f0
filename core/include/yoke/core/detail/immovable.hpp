// A base for types whose address is held elsewhere.
#pragma once

namespace yoke::detail {

class immovable {
 public:
  immovable() = default;
  immovable(const immovable&) = delete;
  immovable& operator=(const immovable&) = delete;
};

}  // namespace yoke::detail
