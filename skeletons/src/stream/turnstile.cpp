// The line at a turnstile.
#include "stream/turnstile.hpp"

namespace yoke::detail {

bool turnstile::admit(batch& next, bool in_line) {
  const std::uint64_t own = in_line ? next.turns.back().own : turn::any_time;
  const std::scoped_lock lock(mutex_);
  if (!is_busy_ && (own == expected_ || own == turn::any_time)) {
    is_busy_ = true;
    is_in_line_ = own == expected_;
    return true;
  }
  if (own == turn::any_time) {
    others_.push_back(&next);
  } else {
    line_.emplace(own, &next);
  }
  return false;
}

batch* turnstile::pass(std::uint64_t next_turn) {
  const std::scoped_lock lock(mutex_);
  if (is_in_line_) expected_ = next_turn;
  is_in_line_ = others_.empty();
  if (!is_in_line_) {
    batch* const next = others_.front();
    others_.pop_front();
    return next;
  }
  const auto next = line_.extract(expected_);
  is_busy_ = !next.empty();
  return is_busy_ ? next.mapped() : nullptr;
}

}  // namespace yoke::detail
