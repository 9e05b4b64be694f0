// Running a command under its placement, and recording it.
#include "cli/running.hpp"

#include <yoke/core/placement.hpp>
#include <yoke/profiler/recording.hpp>

namespace yoke::apps {

outcome run_as_asked(const running_options& given, command_files files, const action& work) {
  std::optional<on> placement;
  if (given.devices) placement.emplace(*given.devices);
  static_cast<void>(this_device());  // so that a wrong YOKE_DEVICES is refused before any work
  files.outputs.push_back({given.trace, {"a trace", R"(\{"displayTimeUnit":"ms","traceEvents":\[)"}});
  files.outputs.push_back({given.report, {"a report", "<!DOCTYPE html>[^]*<title>Yoke report</title>"}});
  check_outputs(files);
  if (!given.trace && !given.report) return work();

  const recording whole;
  outcome done = work();
  if (given.trace) whole.write_trace(*given.trace);
  if (given.report) whole.write_report(*given.report);
  return done;
}

}  // namespace yoke::apps
