// Waiting for a spin mutex.
#include <chrono>
#include <thread>

#include <yoke/core/detail/spin_mutex.hpp>

namespace yoke::detail {

void spin_mutex::lock_when_free() noexcept {
  constexpr int spins = 16;
  constexpr int yields = 64;
  for (int tries = 0; is_held_.exchange(true, std::memory_order_acquire); ++tries) {
    if (tries >= spins + yields) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (tries >= spins) {
      std::this_thread::yield();
    }
  }
}

}  // namespace yoke::detail
