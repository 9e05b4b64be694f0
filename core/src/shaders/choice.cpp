// Which of EGL's devices a placement means.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/immortal.hpp>

#include "devices/processor.hpp"
#include "shaders/renderer.hpp"

namespace yoke::detail::opengl {
namespace {

// The host, and an OpenCL device that is really the CPU, mean a driver that draws in software.
std::optional<shader_place> place_on(device where) {
  for (renderer& each : renderers()) {
    if (where.info().is_gpu ? !each.is(where) : each.is_card()) continue;
    if (const std::optional<renderer_facts>& facts = each.start()) return shader_place{&each, &*facts, where};
  }
  return std::nullopt;
}

// It only gives a card a name, and no other work can be placed on it.
device stand_in_for(std::size_t index, const renderer_facts& facts) {
  struct stand_ins {
    std::mutex mutex;
    std::map<std::size_t, processor> all;
  };
  auto& kept = immortal<stand_ins>();
  const std::scoped_lock lock(kept.mutex);
  const device_info card{
      .name = fmt::format("opengl:{}", index), .description = facts.description, .is_gpu = true};
  return device(kept.all.try_emplace(index, found_device{card}).first->second);
}

std::optional<shader_place> place_on_any_card() {
  std::deque<renderer>& all = renderers();
  if (std::ranges::none_of(all, &renderer::is_card)) return std::nullopt;
  std::optional<shader_place> found;
  find_gpus({}, {}, [&](device gpu) { return !(found = place_on(gpu)); });

  // Then one that neither CUDA nor OpenCL has, unless it has been hidden from them.
  for (std::size_t i = 0; i < all.size() && !found; ++i) {
    if (!all[i].is_card() || (all[i].is_nvidias() && environment("CUDA_VISIBLE_DEVICES"))) continue;
    if (const std::optional<renderer_facts>& facts = all[i].start(); facts && !facts->is_software)
      found = {&all[i], &*facts, stand_in_for(i, *facts)};
  }
  return found;
}

std::string absence_for(const context& run) {
  const device first = run.devices.front();
  std::string causes;
  for (renderer& each : renderers()) {
    if ((first.info().is_gpu ? each.is(first) : !each.is_card()) && !each.start())
      causes += fmt::format(" ({})", each.failure());
  }
  if (first.info().is_gpu) {
    return fmt::format(
        "flow_model: a shader needs OpenGL, and EGL has no driver for {}{}; install the card's, such as "
        "libegl-nvidia0, or run it under auto or cpu",
        first.name(), causes);
  }
  return fmt::format(
      "flow_model: a shader needs OpenGL, and EGL has no driver for {}{}; install libegl-mesa0 and "
      "libgl1-mesa-dri{}",
      run.automatic ? "any device here" : first.name(), causes, run.automatic ? ", or the card's own" : "");
}

}  // namespace

shader_place place_shader(const context& run) try {
  std::optional<shader_place> found = run.automatic ? place_on_any_card() : std::nullopt;
  for (const device each : run.devices) {
    if (!found && !each.is_host()) found = place_on(each);
  }
  for (const device each : run.devices) {
    if (!found && each.is_host()) found = place_on(each);
  }
  if (!found) throw placement_error(absence_for(run));
  return *found;
} catch (const placement_error& absence) {
  if (run.hands_back_faults) throw device_error(absence.what());  // so that the cores take over
  throw;
}

}  // namespace yoke::detail::opengl
