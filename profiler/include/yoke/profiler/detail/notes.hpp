// What the floors above tell a recording. They do nothing while there is none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <yoke/core/detail/observer.hpp>
#include <yoke/profiler/report.hpp>

namespace yoke::detail {

/// A part with no items only compares a prediction, and one with no prediction only counts work.
struct part_note {
  std::string_view job;
  device where;
  std::uint64_t items = 0;
  double seconds = 0;
  double predicted = 0;
};

struct choice_note {
  std::string_view job;
  choice_report made;
};

/// `stages` need no loads. `core_seconds` were spent on the run's `threads`.
struct pipe_note {
  std::span<const stage_report> stages;
  double seconds = 0;
  double core_seconds = 0;
  std::size_t threads = 1;
};

void note(const part_note& part);
void note(const choice_note& choice);
void note(const pipe_note& pipe);

}  // namespace yoke::detail
