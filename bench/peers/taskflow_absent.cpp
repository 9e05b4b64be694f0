// Without Taskflow, its rows are skipped.
#include "peers/pipelines.hpp"

namespace yoke::bench {

pipeline taskflow_pipeline() { return nullptr; }

}  // namespace yoke::bench
