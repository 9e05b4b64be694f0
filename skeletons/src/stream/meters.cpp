// Naming stages, and summing up a run.
#include "stream/meters.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <yoke/profiler/detail/notes.hpp>

namespace yoke::detail {

stage_meter& stage_meters::add(const stage_label& label, std::size_t workers) {
  if (next_ == all_.size())
    all_.emplace_back().name =
        label.name.empty() ? fmt::format("stage {} ({})", next_, label.kind) : label.name;
  stage_meter& own = all_[next_++];
  own.workers += workers;
  return own;
}

void stage_meters::report(std::size_t threads) const {
  if (!is_tracing()) return;
  std::vector<stage_report> stages;
  double core_seconds = 0;
  for (const stage_meter& each : all_) {
    stages.push_back({each.name, std::min(each.workers, threads),
                      each.seconds_full ? each.seconds_full() : each.seconds.load()});
    core_seconds += each.is_hybrid ? 0 : stages.back().seconds;
  }
  note(pipe_note{stages, seconds_now() - began_, core_seconds, threads});
}

}  // namespace yoke::detail
