// Measurements, and the targets that their medians are held against.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "support/process.hpp"

namespace yoke::bench {

/// Registers a benchmark whose figure is what one call of `measure` returns. If that throws, as it does for a
/// wrong result, the other benchmarks go on and the program ends with 1.
void add_measurement(const std::string& name, std::function<double()> measure);

struct target {
  enum class sense : std::uint8_t { at_least, at_most, none };

  std::string label;
  std::string measurement;
  std::vector<std::string> against;  ///< If any, the figure is a ratio to the largest of these.
  sense wanted = sense::none;
  double bound = 0;
  bool is_against_the_sum = false;  ///< Not the largest.
};

/// That the cores and a GPU together are no slower than the faster of `sides`.
[[nodiscard]] target no_loss_from_sharing(const std::string& label, const std::string& together,
                                          std::vector<std::string> sides);

/// The wall-clock time of one call.
[[nodiscard]] double seconds_of(const std::function<void()>& work);

/// Nothing once the process has ended. `wait4` would report this program's own peak, which a child inherits.
[[nodiscard]] std::optional<double> peak_mebibytes_so_far(const std::string& process);

/// Both wait for it, and throw if it fails.
std::string output_of(support::process running);
[[nodiscard]] double peak_mebibytes_of(support::process running);

/// Each registers its measurements, and returns their targets.
std::vector<target> add_algorithms();
std::vector<target> add_arrays();
std::vector<target> add_c_programs();
std::vector<target> add_cpu_passes();
std::vector<target> add_gpu_passes();
std::vector<target> add_shapes();
std::vector<target> add_simulations();
std::vector<target> add_auto_sweep(std::size_t largest);
std::vector<target> add_colony_quality();
std::vector<target> add_colony_rates();
std::vector<target> add_event_streams();
std::vector<target> add_flow_swaps();
std::vector<target> add_football_fits();
std::vector<target> add_hybrid_rates();
std::vector<target> add_image_folders();
std::vector<target> add_image_frames();
std::vector<target> add_portable_cpp();
std::vector<target> add_profiling_costs();
std::vector<target> add_remote_rates();
std::vector<target> add_season_rates();
std::vector<target> add_season_processes();
std::vector<target> add_shader_swaps();
std::vector<target> add_small_items();
std::vector<target> add_stream_rates();
std::vector<target> add_stream_upkeep();
std::vector<target> add_video();
std::vector<target> add_whole_programs();

/// What this program does as a child whose memory is measured.
void stream_into_slow_sink(const std::string& kind, std::uint64_t inputs);

}  // namespace yoke::bench
