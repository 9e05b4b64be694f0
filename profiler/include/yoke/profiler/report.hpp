// The figures of a recording: who did the work, how well that was foreseen, and what held it up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace yoke {

/// How busy one device was. All cores together are the one device `cpu`.
struct device_report {
  std::string name;         ///< Its placement word.
  std::string description;  ///< For people.
  double busy_seconds = 0;  ///< While a GPU worked or copied; for the cores, each one's time added up.
  double idle = 0;          ///< The share of the recording, and of the cores, that was not busy.
  std::uint64_t bytes_uploaded = 0;    ///< To it, from the host.
  std::uint64_t bytes_downloaded = 0;  ///< From it, to the host.
};

/// One device's work for a hybrid skeleton, or for a kind of data-parallel pass.
struct share_report {
  std::string device;         ///< Its placement word.
  std::uint64_t items = 0;    ///< That it finished.
  std::uint64_t parts = 0;    ///< In which it was given them.
  double share = 0;           ///< Of the job's items, from 0 to 1.
  double worker_seconds = 0;  ///< The parts' times, added up.

  /// An item's time on one core over its time on this GPU, if both had some.
  std::optional<double> ratio;

  /// What the cost model predicted. Work for which it had no figure is left out.
  double predicted_seconds = 0;

  /// What that same work took.
  double actual_seconds = 0;
};

/// Some of a job's work that Yoke placed alike, and for one reason.
struct choice_report {
  std::string placement;    ///< Where it ran: placement words, with commas.
  std::string reason;       ///< Why, for people.
  std::uint64_t count = 0;  ///< Of passes, or of a skeleton's runs.
  double seconds = 0;       ///< That they took.

  std::string other;         ///< The best other placement. Empty if there was none, or no figure for any.
  double other_seconds = 0;  ///< What that was predicted to take, with the copies that it would have needed.
};

/// A hybrid skeleton, or a kind of data-parallel pass.
struct job_report {
  std::string name;                    ///< The skeleton's, or the pass's with its function's file and line.
  std::vector<share_report> devices;   ///< The host first.
  std::vector<choice_report> choices;  ///< The longest first. None if the user left Yoke no choice.
};

/// One stage of a stream.
struct stage_report {
  std::string name;         ///< From `named`, or else its kind.
  std::size_t workers = 1;  ///< The most threads that it could use. A hybrid stage counts as one.
  double seconds = 0;       ///< Its workers' times, added up; for a `hyb_farm`, while items waited for one.
  double load = 0;          ///< The share of the runs' time for which its workers were busy.
};

/// The runs of one stream on more than one thread, from its source to its sink.
struct pipe_report {
  std::vector<stage_report> stages;  ///< From the source to the sink.
  std::size_t runs = 0;              ///< How many the figures cover.
  double seconds = 0;                ///< Their lengths, added up.
  std::size_t limit = 0;             ///< The index of the stage whose load is greatest.
  std::string verdict;               ///< What limits it, in a sentence.
};

/// All the figures of a `recording`.
struct report {
  double seconds = 0;                  ///< Since the recording began.
  std::vector<device_report> devices;  ///< Those that did anything, the host first.
  std::vector<job_report> jobs;        ///< By name.
  std::vector<pipe_report> pipes;      ///< Those that have ended.
};

}  // namespace yoke
