// One part of a data-parallel job on one processor, with the copies that it needs.
#pragma once

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// Tells whether a GPU's failure on this thread may have come after it began to overwrite an input.
class damage_watch {
 public:
  explicit damage_watch(const data_job& job) noexcept : job_(&job) {}

  [[nodiscard]] bool has_spoilt_an_input() const;

 private:
  const data_job* job_;
  std::uint64_t launches_ = launches_by_this_thread();
};

/// `range` counts from the region's first element.
[[nodiscard]] std::span<std::byte> host_bytes(const region& array, index_range range);

/// Brings the part's inputs to the host; and afterwards records that its results are there.
void prepare_on_host(const data_job& job, index_range part);
void commit_on_host(const data_job& job, index_range part);

/// Compiles the job's kernel for those that are not the host, so that an error comes before anything is
/// written.
void compile_for(const data_job& job, std::span<const device> devices);

/// Whether the device has room for its own copy of every operand.
[[nodiscard]] bool can_all_stay_on(const data_job& job, device where);

/// Whether it reads and writes so much pinned memory that uploads and downloads had better overlap.
[[nodiscard]] bool streams_much_both_ways(const data_job& job, device where);

/// Containers stay on the device afterwards. Wrapped memory, and what does not fit, streams through in
/// pieces.
void run_on_device(const data_job& job, device where, index_range part);

}  // namespace yoke::detail
