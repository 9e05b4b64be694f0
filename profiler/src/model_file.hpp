// A job's costs as JSON, which is what `models-v1` holds.
#pragma once

#include <string>

#include <yoke/profiler/detail/job_costs.hpp>

namespace yoke::detail {

[[nodiscard]] std::string model_text(const job_costs& costs);

/// Sets the names and the devices, or leaves them as they were if the text is not such a model.
void read_model_text(const std::string& text, job_costs& costs);

}  // namespace yoke::detail
