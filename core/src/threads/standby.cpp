// Offering shares at the slots, and waiting at one.
#include "threads/standby.hpp"

#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

#include <yoke/core/detail/thread_pool.hpp>

namespace yoke::detail {
namespace {

constexpr std::chrono::microseconds attendance(100);  // about as long as oneTBB's idle threads spin anyway
constexpr unsigned spins_between_looks = 64;

void relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// The other cores have read the pass from the caller's stack, which the caller soon writes again. Asking for
// all those cache lines at once spares it a wait for each. g++ deletes a loop of `__builtin_prefetch` alone.
void reclaim_stack() noexcept {
#if defined(__x86_64__)
  constexpr std::uintptr_t bytes_of_a_pass = 3072;
  constexpr std::uintptr_t cache_line = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  for (std::uintptr_t line = first; line < first + bytes_of_a_pass; line += cache_line)
    asm volatile("prefetchw (%0)" : : "r"(line));
#endif
}

}  // namespace

standby::standby() : slots_(core_count()), arena_(static_cast<int>(core_count())) {}

bool standby::try_run(const context& run, std::size_t shares, share_body body) {
  if (is_in_use_.exchange(true, std::memory_order_acquire)) return false;
  if (is_dismissed_) is_dismissed_ = false;
  femode_t mode = current_float_mode();
  for (std::size_t share = 0; share < shares; ++share) {
    slots_[share].body = body;
    slots_[share].where = &run;
    slots_[share].float_mode = mode;
    slots_[share].state.store(stage::offered, std::memory_order_release);
  }
  for (std::size_t share = 1; share < shares; ++share) {
    std::atomic<bool>& is_attended = slots_[share].is_attended;
    if (!is_attended && !is_attended.exchange(true)) arena_.enqueue([this, share] { attend(share); });
  }

  for (std::size_t share = 0; share < shares; ++share) take_offer(share, mode);
  std::exception_ptr failure;
  for (std::size_t share = shares; share-- != 0;) {
    for (unsigned spins = 1; slots_[share].state.load(std::memory_order_acquire) != stage::idle; ++spins) {
      relax();
      if (spins > spins_between_looks * spins_between_looks) std::this_thread::yield();
    }
    if (slots_[share].failure) failure = std::exchange(slots_[share].failure, nullptr);
  }
  reclaim_stack();
  is_in_use_.store(false, std::memory_order_release);
  if (failure) std::rethrow_exception(failure);
  return true;
}

void standby::dismiss() noexcept {
  if (!is_dismissed_) is_dismissed_ = true;
}

bool standby::take_offer(std::size_t share, femode_t& own_mode) noexcept {
  slot& own = slots_[share];
  stage found = own.state.load(std::memory_order_relaxed);
  if (found != stage::offered || !own.state.compare_exchange_strong(found, stage::taken)) return false;
  if (std::memcmp(&own_mode, &own.float_mode, sizeof own_mode) != 0) fesetmode(&(own_mode = own.float_mode));
  try {
    const task_scope scope(*own.where);
    (*own.body)(share);  // NOLINT(bugprone-unchecked-optional-access): an offer has one
  } catch (...) {
    own.failure = std::current_exception();
  }
  own.state.store(stage::idle, std::memory_order_release);
  return true;
}

void standby::attend(std::size_t share) noexcept {
  using std::chrono::steady_clock;
  femode_t mode = current_float_mode();
  const float_mode_scope restored(&mode);
  auto leave_at = steady_clock::now() + attendance;
  while (!is_dismissed_ && steady_clock::now() < leave_at) {
    for (unsigned spins = 0; spins < spins_between_looks; ++spins) {
      if (take_offer(share, mode)) leave_at = steady_clock::now() + attendance;
      relax();
    }
  }
  slots_[share].is_attended = false;
}

}  // namespace yoke::detail
