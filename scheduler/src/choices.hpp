// Telling a recording where a job ran, why, and what the best other way was predicted to take.
#pragma once

#include <span>
#include <string_view>

#include <yoke/core/device.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

namespace yoke::detail {

struct worker_share {
  device where;
  double units = 0;
  double seconds_alone = 0;  ///< Predicted, for all the units; 0 if there is no figure.
};

/// For one run of a hybrid skeleton.
void note_choice(std::string_view job, std::span<const worker_share> shares, double seconds);

/// For one pass.
void note_choice(std::string_view job, const pass_facts& facts, const pass_advice& taken, double seconds);

/// For a pass that was placed with no prediction.
void note_choice(std::string_view job, device where, std::string_view reason, double seconds);

}  // namespace yoke::detail
