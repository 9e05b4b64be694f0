// Without Taskflow, its rows are skipped.
#include "peers/pipelines.hpp"

namespace yoke::bench {

pipelines taskflow_pipelines() { return {}; }

}  // namespace yoke::bench
