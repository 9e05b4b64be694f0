// Work that nobody waits for, such as starting a GPU that may not be needed after all.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

namespace yoke::detail {

/// Runs `work`, which must not throw, on a thread of its own.
void in_background(std::function<void(const std::stop_token&)> work);

/// Stops the token of all such work, and waits for it. An `exit` from the main thread or from a task does
/// this before any static destructor runs, since drivers crash if torn down in mid-call.
void end_background_work();

/// Asks the system to run this thread as soon as it wakes, even if every core is busy. It is for one that
/// mostly waits, and gets no more processor time by it. Linux grants it from 6.12 on.
void ask_for_prompt_wakeups() noexcept;

/// Whether this thread's waits for a GPU may spin, which is quicker than sleeping and takes a core.
void allow_spinning(bool is_allowed) noexcept;
[[nodiscard]] bool may_spin() noexcept;

/// Sleeps, unless stopped first. Returns whether it slept to the end.
bool sleep_unless_stopped(std::chrono::duration<double> time, const std::stop_token& stop);

}  // namespace yoke::detail
