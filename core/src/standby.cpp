// Offering shares at the seats, and waiting at one.
#include "standby.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <yoke/core/detail/team.hpp>

namespace yoke::detail {
namespace {

constexpr std::chrono::microseconds attendance(100);  // about as long as oneTBB's idle threads spin anyway
constexpr unsigned spins_between_looks = 64;

void relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

}  // namespace

standby::standby() : seats_(core_count()), arena_(static_cast<int>(core_count())) {}

bool standby::try_run(std::size_t shares, share_body body) {
  const context& where = current_context();
  if (is_in_use_.exchange(true, std::memory_order_acquire)) return false;
  if (is_dismissed_) is_dismissed_ = false;
  for (std::size_t share = 0; share < shares; ++share) {
    seats_[share].body = body;
    seats_[share].where = &where;
    seats_[share].state.store(stage::offered, std::memory_order_release);
  }
  for (std::size_t share = 1; share < shares; ++share) {
    std::atomic<bool>& is_attended = seats_[share].is_attended;
    if (!is_attended && !is_attended.exchange(true)) arena_.enqueue([this, share] { attend(share); });
  }

  for (std::size_t share = 0; share < shares; ++share) take_offer(share);
  std::exception_ptr failure;
  for (std::size_t share = shares; share-- != 0;) {
    for (unsigned spins = 1; seats_[share].state.load(std::memory_order_acquire) != stage::idle; ++spins) {
      relax();
      if (spins > spins_between_looks * spins_between_looks) std::this_thread::yield();
    }
    if (seats_[share].failure) failure = std::exchange(seats_[share].failure, nullptr);
  }
  is_in_use_.store(false, std::memory_order_release);
  if (failure) std::rethrow_exception(failure);
  return true;
}

void standby::dismiss() noexcept {
  if (!is_dismissed_) is_dismissed_ = true;
}

bool standby::take_offer(std::size_t share) noexcept {
  seat& own = seats_[share];
  stage found = own.state.load(std::memory_order_relaxed);
  if (found != stage::offered || !own.state.compare_exchange_strong(found, stage::taken)) return false;
  try {
    const context_scope scope(*own.where);
    (*own.body)(share);  // NOLINT(bugprone-unchecked-optional-access): an offer has one
  } catch (...) {
    own.failure = std::current_exception();
  }
  own.state.store(stage::idle, std::memory_order_release);
  return true;
}

void standby::attend(std::size_t share) noexcept {
  using std::chrono::steady_clock;
  auto leave_at = steady_clock::now() + attendance;
  while (!is_dismissed_ && steady_clock::now() < leave_at) {
    for (unsigned spins = 0; spins < spins_between_looks; ++spins) {
      if (take_offer(share)) leave_at = steady_clock::now() + attendance;
      relax();
    }
  }
  seats_[share].is_attended = false;
}

}  // namespace yoke::detail
