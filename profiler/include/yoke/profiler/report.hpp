// The figures of a recording: who did the work, how well that was foreseen, and what held it up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace yoke {

/// All cores together are the one device `cpu`.
struct device_report {
  std::string name;
  std::string description;
  double busy_seconds = 0;  ///< While a GPU worked or copied; for the cores, each one's time added up.
  double idle = 0;          ///< The share of the recording, and of the cores, that was not busy.
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
};

/// One device's work for a hybrid skeleton, or for a kind of data-parallel pass.
struct share_report {
  std::string device;
  std::uint64_t items = 0;
  std::uint64_t parts = 0;
  double share = 0;    ///< Of the job's items, from 0 to 1.
  double seconds = 0;  ///< The parts' times, added up.

  /// An item's time on one core over its time on this GPU, if both had some.
  std::optional<double> ratio;

  /// What the cost model predicted, and what the same work took. Work for which it had no figure is left out.
  double predicted_seconds = 0;
  double actual_seconds = 0;
};

struct job_report {
  std::string name;
  std::vector<share_report> devices;  ///< The host first.
};

struct stage_report {
  std::string name;
  std::size_t workers = 1;  ///< The most threads that it could use. A hybrid stage counts as one.
  double seconds = 0;       ///< Its workers' times, added up; for a `hyb_farm`, while items waited for one.
  double load = 0;          ///< The share of the runs' time for which its workers were busy.
};

/// The runs of one stream on more than one thread, from its source to its sink.
struct pipe_report {
  std::vector<stage_report> stages;
  std::size_t runs = 0;
  double seconds = 0;
  std::size_t limit = 0;  ///< The index of the stage whose load is greatest.
  std::string verdict;    ///< What limits it, in a sentence.
};

struct report {
  double seconds = 0;
  std::vector<device_report> devices;  ///< Those that did anything, the host first.
  std::vector<job_report> jobs;        ///< By name.
  std::vector<pipe_report> pipes;      ///< Those that have ended.
};

}  // namespace yoke
