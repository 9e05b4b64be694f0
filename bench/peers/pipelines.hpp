// An ordered farm between a serial source and a serial sink, as other libraries write it.
#pragma once

#include <cstddef>

#include "stream_work.hpp"

namespace yoke::bench {

struct pipeline_shape {
  std::size_t threads = 0;
  std::size_t tokens = 0;  ///< The items or batches in flight, which Taskflow calls lines.
  word batch = 0;          ///< The items in a token, or 0 for one with no batch around it.
};

/// Returns the digest of that many items' results.
using pipeline = word (*)(item_work work, word items, pipeline_shape shape);

[[nodiscard]] pipeline onetbb_pipeline();

/// Null if the build found no Taskflow.
[[nodiscard]] pipeline taskflow_pipeline();

}  // namespace yoke::bench
