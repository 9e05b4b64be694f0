// A thread waits for the signal, because NVRTC and LLVM replace any handler while they compile.
#include "common/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include <unistd.h>

namespace yoke::apps {
namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables)
std::atomic<bool> can_wind_up = false;
auto& winding_up = *new std::stop_source;  // the waiting thread outlives static destructors
// NOLINTEND(*-avoid-non-const-global-variables)

}  // namespace

void end_on_interrupt() {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);  // which every later thread inherits
  std::thread([interrupt] {
    for (int signal = 0; sigwait(&interrupt, &signal) == 0 && can_wind_up && winding_up.request_stop();) {
    }
    static_cast<void>(std::fputs("\nyoke: interrupted\n", stderr));
    _exit(interrupted_exit_code);
  }).detach();
}

std::stop_token stop_on_interrupt() {
  can_wind_up = true;
  return winding_up.get_token();
}

bool was_interrupted() { return winding_up.stop_requested(); }

}  // namespace yoke::apps
