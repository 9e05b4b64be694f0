// Runs jobs on cores and GPUs together. This is the one engine under every hybrid skeleton.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/index_range.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/profiler/profile.hpp>
#include <yoke/scheduler/detail/job_size.hpp>
#include <yoke/scheduler/detail/policy.hpp>

namespace yoke::detail {

/// What a skeleton's user has said about sharing its work.
struct sharing {
  enum class method : std::uint8_t { learnt, round_robin, one_cut };

  struct worker_counts {
    std::size_t cpu = 0;
    std::size_t gpu = 0;
  };

  method how = method::learnt;
  cut_rule cut{};
  std::optional<worker_counts> workers{};
  std::vector<kernel> kernels{};  ///< Compiled before a GPU joins.
  profile* record = nullptr;
  bool is_retryable = false;           ///< Under `auto`, the cores may do again what a GPU failed at.
  std::uint64_t grain = 1;             ///< The items that a report counts for each of the crew's.
  std::shared_ptr<job_costs> costs{};  ///< Needed except inside a hybrid worker. Its name is the job's.
};

/// What a body that throws has done of its part.
struct part_progress {
  std::uint64_t done = 0;  ///< So many of the first items are finished.
  bool is_spoilt = false;  ///< The rest cannot be done again.
};

/// Where a part runs. One thread has it at a time, with the worker's context installed.
struct seat {
  bool is_gpu = false;
  std::shared_ptr<void> state;  ///< The job's own, kept from part to part until the crew ends.
  const std::atomic<bool>* job_has_failed = nullptr;  ///< In another part, so that this one may as well end.
  part_progress progress;
};

class engine;

/// The workers of one hybrid skeleton in one run, and what has been learnt about them. Any thread may use it.
class crew : immovable {
 public:
  /// Does some of a job's items, which are numbered from 0.
  using part_body = std::function<void(seat&, index_range)>;

  /// Gets the job's first exception or null, and the time that its parts took. It must not throw.
  using completion = std::function<void(std::exception_ptr, double)>;

  /// Draws its workers from the current context. Named devices are ready when this returns; under `auto`,
  /// GPUs join later. Inside a hybrid worker the crew is that worker alone.
  explicit crew(const sharing& rules);

  /// Every job must have ended.
  ~crew();

  /// Returns when the job has ended, and rethrows its first exception. The caller works as one of the cores.
  void run(const job_size& size, const part_body& body);

  /// Returns at once. The context must have had a team.
  void submit(const job_size& size, part_body body, completion done);

  /// Measures the chunk and ratio for `method::one_cut`, by running parts of a sample job.
  void calibrate(std::uint64_t size, const part_body& body);

  /// Whether `run` may now leave its caller waiting for a GPU.
  [[nodiscard]] bool has_gpu() const;

  /// The time for which some items have waited for a worker.
  [[nodiscard]] double seconds_backed_up() const;

 private:
  std::shared_ptr<engine> engine_;  // null inside a hybrid worker
  seat own_seat_;
};

}  // namespace yoke::detail
