// Letting batches through a serial stage one at a time, in their turns.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>

#include "stream/message.hpp"

namespace yoke::detail {

class turnstile {
 public:
  /// Whether the batch may go now. Otherwise a later `pass` returns it. One that is not `in_line` goes
  /// whenever the stage is free.
  [[nodiscard]] bool admit(batch& next, bool in_line);

  /// Ends the turn of the batch that was let through, whose `turn::next` that is. Returns the one that may go
  /// now, if it is there.
  [[nodiscard]] batch* pass(std::uint64_t next_turn);

 private:
  std::mutex mutex_;
  bool is_busy_ = false;
  bool is_in_line_ = true;  // the batch that it is busy with
  std::uint64_t expected_ = 0;
  std::map<std::uint64_t, batch*> line_;
  std::deque<batch*> others_;
};

}  // namespace yoke::detail
