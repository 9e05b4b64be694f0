// A part of a data-parallel job on the cores, with as many of them as it is worth.
#pragma once

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// Whether each read is checked: under `seq`, and with `YOKE_CHECK=1`.
[[nodiscard]] bool checks_reads();

/// The cores' parts begin at multiples of it.
[[nodiscard]] std::uint64_t grain_on_cores(const data_job& job);

/// What has been measured of that kind of job; 0 at first.
[[nodiscard]] double seconds_on_one_core(const data_job& job, index_range part);

/// Measures a job of a kind not seen before by doing its first few elements. Returns the rest.
[[nodiscard]] index_range after_probe(const data_job& job, index_range part);

void run_on_cores(const data_job& job, index_range part);

/// On the cores, or else on that device.
void run_part(const data_job& job, device where, index_range part);

}  // namespace yoke::detail
