// All that has been learnt about one job, in this process and in earlier ones.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>
#include <yoke/profiler/detail/cost_curve.hpp>
#include <yoke/profiler/detail/cost_model.hpp>
#include <yoke/profiler/detail/frequency.hpp>

namespace yoke::detail {

/// Jobs share their costs if they have the same name and code, in a program of the same name on the same
/// kind of processor. Where the code stands in its file does not count.
struct job_identity {
  std::string name;
  std::string code;               ///< Its types' names, and its kernels' text.
  const void* address = nullptr;  ///< Of something in the program or library that holds it. Null for any.
  std::string origin{};           ///< Its function's file and line, which is shown after the name.
  bool is_saved = true;           ///< Otherwise it is remembered until the process ends, and gets a number.
};

constexpr std::string_view form_of_parts = "parts";
constexpr std::string_view form_on_the_cores = "on the cores";

/// One way of doing the job on one device.
struct device_costs {
  std::string device;
  std::string hardware;
  std::string form;
  std::size_t threads = 0;  ///< 0 where they do not matter.
  part_costs parts;
  cost_curve wholes;
  double shunned_for = 0;  ///< The seconds of the job for which a device that failed is left out. Not saved.
};

/// What the program does with a pass's data.
struct data_habits {
  frequency results_read{0.25};  ///< By the host.
  frequency inputs_moved{1};     ///< To a GPU, when the pass ran there.
};

/// Hold `mutex` to use what follows it.
struct job_costs : immovable {
  [[nodiscard]] device_costs& on(device where, std::string_view form, std::size_t threads = 0);

  /// Says that the job has run for that much longer.
  void count_work(double seconds) noexcept;

  std::string name;
  std::string program;
  std::string key;  ///< The same in every process.
  bool is_saved = false;

  std::atomic<std::uint32_t> times_cleared = 0;

  std::mutex mutex;
  std::list<device_costs> devices;
  data_habits habits;
  double probe = 0;  ///< Of a pass: an element's seconds on one core, when first timed in a process.
  double unsaved_seconds = 0;  ///< Of work that it has learnt from.
};

/// The first call for a job reads what was saved. It is saved again when the process ends.
[[nodiscard]] std::shared_ptr<job_costs> costs_of(const job_identity& job);

/// Leaves a GPU that has failed out of the job's next second of work. Both take the mutex.
void shun(job_costs& costs, device gpu);
[[nodiscard]] bool is_shunned(job_costs& costs, device gpu);

/// Saves it if it has learnt much since it last was, so that a long process which is killed loses little.
void save_if_due(job_costs& costs);

}  // namespace yoke::detail
