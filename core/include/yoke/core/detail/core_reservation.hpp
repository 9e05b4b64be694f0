// A core for a thread that starts a GPU or compiles for one.
#pragma once

#include <cstddef>
#include <stop_token>

#include <yoke/core/detail/immovable.hpp>

namespace yoke::detail {

/// While one lives, one of oneTBB's workers sleeps. A driver that must share a core with a worker takes twice
/// as long. Less than half of the cores are reserved; a further reservation does nothing.
class core_reservation : immovable {
 public:
  core_reservation();
  ~core_reservation();

  [[nodiscard]] static std::size_t count() noexcept;

 private:
  std::stop_source ended_;
};

}  // namespace yoke::detail
