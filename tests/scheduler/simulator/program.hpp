// Made-up programs of several passes over a few arrays, and the least time in which each could run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace yoke::simulator {

struct step {
  std::vector<std::size_t> reads;
  std::optional<std::size_t> writes;
  double on_cores = 0;
  double on_gpu = 0;        ///< With its launch. 0 for the program's own code on the host.
  std::uint64_t every = 1;  ///< It runs in one round of so many.

  [[nodiscard]] bool is_a_pass() const noexcept { return on_gpu != 0; }
};

enum class way : std::uint8_t { cores, gpu, shared };

/// A loop over its steps. The arrays begin on the host. Times are in seconds.
struct program {
  [[nodiscard]] double seconds_to_copy(double size) const noexcept;
  [[nodiscard]] double bytes_read(const step& own) const noexcept;
  [[nodiscard]] double bytes_written(const step& own) const noexcept;

  /// Its time on a GPU through which its data streams.
  [[nodiscard]] double streamed(const step& own) const noexcept;

  /// The time of a step whose data is in place, if the GPU will be ready after `wait`.
  [[nodiscard]] double seconds_of(const step& own, way where, double wait) const noexcept;

  std::vector<double> bytes;  ///< Of each array.
  std::vector<step> steps;
  std::uint64_t rounds = 1;
  double bytes_a_second = 2e10;
  double slowness_of_sharing = 1;  ///< Of copies, while the cores use the memory too.
  double start = 0.25;             ///< Of the driver. Closing it takes half as long.
};

[[nodiscard]] program draw_program(std::uint64_t seed);

/// The better of two runs with foresight: on the cores alone, and with the GPU started at once and each pass
/// placed as is best in hindsight.
[[nodiscard]] double ideal_seconds(const program& task);

/// Each run's time under `auto`. The first has nothing saved and must compile, and the others have what those
/// before them learnt. Each step's time is off by up to a tenth.
[[nodiscard]] std::vector<double> run_automatically(const program& task, std::size_t runs);

}  // namespace yoke::simulator
