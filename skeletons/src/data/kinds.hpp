// What is kept for each kind of data-parallel pass, and what a recording is told about one.
#pragma once

#include <optional>

#include <yoke/core/detail/observer.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>
#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// For a job that has a kernel. The first call for its kind reads the saved model.
[[nodiscard]] pass_advisor& advisor_of(const data_job& job);

/// Enters a part in the recording, if there is one, unless it belongs to a hybrid worker's.
class traced_part : immovable {
 public:
  traced_part(const data_job& job, device where, index_range part) {
    if (is_tracing()) begin(job, where, part);
  }
  ~traced_part() {
    if (shown_) end();
  }

 private:
  void begin(const data_job& job, device where, index_range part);
  void end() noexcept;

  std::optional<traced> shown_;
  std::optional<device> where_;
  std::string_view name_;
  std::uint64_t items_ = 0;
  double began_ = 0;
};

}  // namespace yoke::detail
