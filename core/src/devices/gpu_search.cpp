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
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/testing.hpp>

#include "devices/device_files.hpp"
#include "devices/processor.hpp"

namespace yoke {
namespace detail {
namespace {

using seconds = std::chrono::duration<double>;
using std::chrono::steady_clock;

struct pretence {
  [[nodiscard]] bool is_ready() const { return ready_at && *ready_at <= steady_clock::now(); }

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
  gpu_share share;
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

// A card that both back ends see goes by its place among CUDA's.
bool is_own(device gpu) {
  const std::string& uuid = gpu.processor().uuid();
  if (const backend_listing* cuda = known_listing_of(backend::cuda); cuda != nullptr && !uuid.empty()) {
    const auto twin =
        std::ranges::find(cuda->devices, uuid, [](device each) { return each.processor().uuid(); });
    if (twin != cuda->devices.end()) gpu = *twin;
  }
  std::vector<device> alike = listing_of(gpu.info().backend).devices;
  std::erase_if(alike, [&](device other) { return other.info().is_gpu != gpu.info().is_gpu; });
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  const std::size_t groups = std::min(state.share.count, alike.size());
  return static_cast<std::size_t>(std::ranges::find(alike, gpu) - alike.begin()) % groups ==
         state.share.index % groups;
}

// Whether `auto` would take that device beside those that it has.
bool is_candidate(device gpu, bool is_pretending, std::span<const kernel> kernels,
                  std::span<const device> taken) {
  const std::string& uuid = gpu.processor().uuid();
  const auto is_same_card = [&](device other) { return !uuid.empty() && other.processor().uuid() == uuid; };
  return gpu.info().is_gpu != is_pretending && !gpu.processor().is_lost() && is_own(gpu) &&
         std::ranges::none_of(taken, is_same_card) &&
         std::ranges::all_of(kernels, [&](const kernel& k) { return k.runs_on(gpu); });
}

// Loading OpenCL's drivers takes up to 0.3 s, so that is done only for a GPU that CUDA has not given.
bool is_searched(backend which, bool is_pretending, std::span<const device> taken) {
  if (which == backend::cuda) return !is_pretending;
  if (is_pretending || known_listing_of(which) != nullptr) return true;
  const gpu_files& files = gpu_files_here();
  return files.of_others || (files.of_nvidia && taken.empty());
}

std::optional<pretence> current_pretence() {
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  return state.pretending;
}

}  // namespace

std::optional<double> expected_gpu_startup(function_ref<double()> usual) {
  if (const std::optional<pretence> pretending = current_pretence())
    return pretending->is_ready() ? 0 : seconds(pretending->times.expected).count();
  const gpus_at_hand gpus = ready_gpus({});
  if (!gpus.ready.empty()) return 0;
  return gpus.may_be_more ? std::optional(usual()) : std::nullopt;
}

bool has_loaded_a_driver() {
  return known_listing_of(backend::cuda) != nullptr || known_listing_of(backend::opencl) != nullptr;
}

bool make_ready(device gpu, std::span<const kernel> kernels) {
  try {
    for (const kernel& needed : kernels) needed.compile(gpu);  // first, as another thread may be starting it
    gpu.processor().start();
    return true;
  } catch (const error&) {
    report_gpu_failure(gpu, std::current_exception());
    return false;
  }
}

void find_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
               function_ref<bool(device)> found) {
  const std::optional<seconds> pretended_delay = begin_pretended_startup();
  if (pretended_delay && !sleep_unless_stopped(*pretended_delay, stop)) return;

  std::vector<device> taken;
  for (const backend which : {backend::cuda, backend::opencl}) {
    if (stop.stop_requested()) return;
    if (!is_searched(which, pretended_delay.has_value(), taken)) continue;
    for (const device gpu : listing_of(which).devices) {
      const bool fits = is_candidate(gpu, pretended_delay.has_value(), kernels, taken);
      if (!fits || stop.stop_requested() || !make_ready(gpu, kernels)) continue;
      taken.push_back(gpu);
      if (!found(gpu)) return;
    }
  }
}

bool start_if_usable(device gpu) { return is_candidate(gpu, false, {}, {}) && make_ready(gpu, {}); }

gpus_at_hand ready_gpus(std::span<const kernel> kernels) {
  const std::optional<pretence> pretending = current_pretence();
  if (pretending && !pretending->is_ready()) return {.may_be_more = true};
  gpus_at_hand gpus;
  for (const backend which : {backend::cuda, backend::opencl}) {
    if (!is_searched(which, pretending.has_value(), gpus.ready)) continue;
    const backend_listing* listing = known_listing_of(which);
    gpus.may_be_more = gpus.may_be_more || listing == nullptr;
    if (listing == nullptr) continue;
    for (const device gpu : listing->devices) {
      if (!is_candidate(gpu, pretending.has_value(), kernels, gpus.ready)) continue;
      if (gpu.processor().is_started() &&
          std::ranges::all_of(kernels, [&](const kernel& k) { return is_compiled_for(k, gpu); })) {
        gpus.ready.push_back(gpu);
      } else {
        gpus.may_be_more = true;
      }
    }
  }
  return gpus;
}

void share_gpus(gpu_share own) {
  auto& state = immortal<search_state>();
  const std::scoped_lock lock(state.mutex);
  state.share = own;
}

void report_gpu_failure(device gpu, const std::exception_ptr& failure) {
  const auto warning_of = [&](const error& cause) {
    return fmt::format("auto: going on without {}: {}", gpu.name(), cause.what());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const device_lost& cause) {
    if (gpu.processor().announce_loss()) log_warning(warning_of(cause));
  } catch (const error& cause) {
    auto& state = immortal<search_state>();
    const std::scoped_lock lock(state.mutex);
    if (state.warnings.insert(warning_of(cause)).second) log_warning(warning_of(cause));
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
