// Where the calling thread's work runs: a placement, and the run that the thread is working for.
#pragma once

#include <cstddef>
#include <stop_token>
#include <vector>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>

namespace yoke::detail {

class team;

struct context {
  std::vector<device> devices;  ///< As named. Under `auto` only `cpu`, since GPUs are found later.
  bool automatic = false;
  bool in_worker = false;          ///< A hybrid worker's own processor, which is not shared out again.
  std::size_t threads = 1;         ///< The most host threads that the work may use.
  team* helpers = nullptr;         ///< The threads of the run in progress, if it has more than one.
  bool off_team = false;           ///< This thread is not one of them, so it leaves the cores' work to them.
  bool hands_back_faults = false;  ///< A GPU worker whose work goes to the cores if its device fails.
  std::stop_token stop;

  /// Whether the host's part is named `seq`.
  [[nodiscard]] bool is_sequential() const;
};

/// Throws `placement_error` if there is no scope and `YOKE_DEVICES` is wrong.
[[nodiscard]] const context& current_context();

/// Installs a context on this thread and restores the one before. oneTBB moves tasks between threads and
/// nests them, so every task that calls users' code opens one.
class context_scope : immovable {
 public:
  explicit context_scope(const context& installed) noexcept;
  ~context_scope();

 private:
  const context* before_;
};

/// Makes a CUDA device current on a thread that Yoke owns. Other back ends have no such state.
void make_current(device where);

}  // namespace yoke::detail
