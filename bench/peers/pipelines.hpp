// An ordered farm between a serial source and a serial sink, as other libraries write it.
#pragma once

#include <cstddef>

#include "stream_work.hpp"

namespace yoke::bench {

struct pipeline_shape {
  std::size_t threads = 0;
  std::size_t tokens = 0;  ///< The items or batches in flight, which Taskflow calls lines.
  word batch = 0;          ///< The items in a token, where that is a batch.
};

/// Returns the digest of that many items' results.
using pipeline = word (*)(item_work work, word items, pipeline_shape shape);

struct pipelines {
  pipeline by_item = nullptr;
  pipeline by_batch = nullptr;
};

[[nodiscard]] pipelines onetbb_pipelines();

/// Both are null if the build found no Taskflow.
[[nodiscard]] pipelines taskflow_pipelines();

}  // namespace yoke::bench
