// The GPUs that `auto` uses, and the seam that lets a CPU's OpenCL device pose as one.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <mutex>
#include <set>
#include <string>

#include <fmt/format.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/testing.hpp>

#include "immortal.hpp"
#include "processor.hpp"

namespace yoke {
namespace detail {
namespace {

using seconds = std::chrono::duration<double>;
using std::chrono::steady_clock;

// Starting CUDA, compiling a kernel and closing the driver at exit come to about this.
constexpr double usual_startup_seconds = 0.6;

struct pretence {
  testing::pretend_gpu::startup times;
  std::optional<steady_clock::time_point> ready_at;  // set by the first search
};

std::optional<pretence> pretence_from_environment() {
  const auto text = environment("YOKE_PRETEND_GPU");
  if (!text) return std::nullopt;
  unsigned milliseconds = 0;
  const char* end = text->data() + text->size();
  if (std::from_chars(text->data(), end, milliseconds).ptr != end) {
    throw placement_error(fmt::format("YOKE_PRETEND_GPU: '{}' is not a number of milliseconds", *text));
  }
  const std::chrono::milliseconds delay(milliseconds);
  return pretence{.times = {.expected = delay, .actual = delay}};
}

struct search_state {
  std::mutex mutex;
  std::optional<pretence> pretending = pretence_from_environment();
  std::set<std::string> warnings;
};

// The time until the pretended GPU is ready, if there is one.
std::optional<seconds> begin_pretended_startup() {
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  if (!state.pretending) return std::nullopt;
  auto& [times, ready_at] = *state.pretending;
  ready_at = ready_at.value_or(steady_clock::now() + times.actual);
  return *ready_at - steady_clock::now();
}

void warn_once(const std::string& warning) {
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  if (state.warnings.insert(warning).second) log_warning(warning);
}

bool make_ready(device gpu, std::span<const kernel> kernels) {
  try {
    gpu.processor().start();
    for (const kernel& needed : kernels) needed.compile(gpu);
    return true;
  } catch (const error& failure) {
    warn_once(fmt::format("{} is left out: {}", gpu.name(), failure.what()));
    return false;
  }
}

}  // namespace

std::optional<double> expected_gpu_startup() {
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  if (const auto& pretending = state.pretending) {
    const bool ready = pretending->ready_at && *pretending->ready_at <= steady_clock::now();
    return ready ? 0 : seconds(pretending->times.expected).count();
  }
  std::optional<double> expected;
  for (const backend which : {backend::cuda, backend::opencl}) {
    const backend_listing* listing = known_listing_of(which);
    if (listing == nullptr) {
      expected = usual_startup_seconds;
      continue;
    }
    for (const device found : listing->devices) {
      if (!found.info().is_gpu) continue;
      if (found.processor().is_started()) return 0;
      expected = usual_startup_seconds;
    }
  }
  return expected;
}

void find_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
               function_ref<bool(device)> found) {
  const std::optional<seconds> pretended_delay = begin_pretended_startup();
  if (pretended_delay && !sleep_unless_stopped(*pretended_delay, stop)) return;

  std::set<std::string> cards;
  for (const backend which : {backend::cuda, backend::opencl}) {
    if (stop.stop_requested()) return;
    if (pretended_delay && which == backend::cuda) continue;
    for (const device candidate : listing_of(which).devices) {
      const std::string& uuid = candidate.processor().uuid();
      const bool fits = candidate.info().is_gpu != pretended_delay.has_value() && !cards.contains(uuid) &&
                        std::ranges::all_of(kernels, [&](const kernel& k) { return k.runs_on(candidate); });
      if (!fits || stop.stop_requested() || !make_ready(candidate, kernels)) continue;
      if (!uuid.empty()) cards.insert(uuid);
      if (!found(candidate)) return;
    }
  }
}

}  // namespace detail

testing::pretend_gpu::pretend_gpu(startup times) {
  auto& state = detail::immortal<detail::search_state>();
  const std::scoped_lock lock(state.mutex);
  state.pretending = detail::pretence{.times = times};
}

// Only the first use of the state can throw, and that was the constructor's.
// NOLINTNEXTLINE(bugprone-exception-escape)
testing::pretend_gpu::~pretend_gpu() {
  auto& state = detail::immortal<detail::search_state>();
  const std::scoped_lock lock(state.mutex);
  state.pretending.reset();
}

}  // namespace yoke
