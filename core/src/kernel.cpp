// Choosing a kernel's device, and one launch from upload to download.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/kernel.hpp>

#include "portable/assemble.hpp"
#include "portable/check.hpp"
#include "portable/parameters.hpp"
#include "processor.hpp"

namespace yoke {
namespace {

constexpr std::size_t max_groups = (std::size_t{1} << 31) - 1;  // CUDA's limit, kept everywhere

void check_launch(const detail::program& loaded, device where, grid shape,
                  std::span<const detail::argument> arguments) {
  const auto refuse = [&](const std::string& cause) {
    throw argument_error(fmt::format("kernel '{}' on {}: {}", loaded.name, where.name(), cause));
  };
  if (arguments.size() != loaded.parameters) {
    refuse(fmt::format("it takes {} arguments, and got {}", loaded.parameters, arguments.size()));
  }
  if (shape.group_size == 0 || shape.group_size > loaded.max_group_size) {
    refuse(fmt::format("a group holds 1 to {} work-items, not {}", loaded.max_group_size, shape.group_size));
  }
  if (shape.groups > max_groups) {
    refuse(fmt::format("a grid holds {} groups at most, not {}", max_groups, shape.groups));
  }
  for (const detail::argument& argument : arguments) {
    if (argument.resident != nullptr && argument.resident->where() != where) {
      refuse(fmt::format("a buffer is on {}", argument.resident->where().name()));
    }
  }
}

// The device's side of one argument. A host array gets memory, which `temporaries` keeps.
detail::launch_argument send(const detail::argument& argument, device where,
                             std::vector<detail::allocation>& temporaries) {
  if (!argument.scalar.empty()) return {.scalar = argument.scalar};
  if (argument.resident != nullptr) return {.memory = argument.resident->handle()};
  const std::size_t bytes = std::max(argument.upload.size(), argument.download.size());
  void* memory = temporaries.emplace_back(where, bytes, 1).handle();
  where.processor().own_channel().upload(argument.upload, memory, 0);
  return {.memory = memory};
}

}  // namespace

argument_error detail::wrong_argument_size(const program& kernel, std::size_t index, std::size_t bytes) {
  return argument_error{
      fmt::format("kernel '{}': argument {} has {} bytes, unlike its parameter; cast it to that type",
                  kernel.name, index + 1, bytes)};
}

struct kernel::state {
  state(detail::source_code assembled, std::string_view text)
      : source(std::move(assembled)), parameters(detail::parameter_kinds(text, source.entry)) {}

  // A number where an array belongs would crash the device, and an integer for a float would be misread.
  void check_kinds(std::span<const detail::argument> arguments) const {
    using enum detail::argument_kind;
    constexpr std::array names{"an array", "an integer", "a floating-point number", "a structure"};
    for (std::size_t i = 0; parameters.size() == arguments.size() && i < parameters.size(); ++i) {
      if (parameters[i] == other || parameters[i] == arguments[i].kind) continue;
      throw argument_error(fmt::format("kernel '{}': argument {} is {}, but its parameter is {}",
                                       source.entry, i + 1,
                                       names.at(static_cast<std::size_t>(arguments[i].kind)),
                                       names.at(static_cast<std::size_t>(parameters[i]))));
    }
  }

  // The device that runs this kernel for `wanted`: itself, or for the host an OpenCL device that is the CPU.
  [[nodiscard]] device stand_in_for(device wanted) const {
    if (detail::takes_language(wanted.info().backend, source.language)) return wanted;
    if (!wanted.is_host() || !detail::takes_language(backend::opencl, source.language)) {
      throw placement_error(
          fmt::format("kernel '{}': its language needs {} device, and it is placed on {}", source.entry,
                      source.language == detail::language::opencl_c ? "an OpenCL" : "a CUDA", wanted.name()));
    }
    for (const device candidate : detail::listing_of(backend::opencl).devices) {
      if (!candidate.info().is_gpu) return candidate;
    }
    throw placement_error(
        fmt::format("kernel '{}': to run kernels on the CPU, Yoke needs its OpenCL back end and a driver "
                    "(pocl-opencl-icd)",
                    source.entry));
  }

  detail::program& program_on(device where) {
    {
      const std::scoped_lock lock(mutex);
      if (const auto found = programs.find(&where.processor()); found != programs.end())
        return *found->second;
    }
    detail::program& loaded = where.processor().load(detail::with_prelude(source, where.info().backend));
    const std::scoped_lock lock(mutex);
    programs[&where.processor()] = &loaded;
    return loaded;
  }

  detail::source_code source;
  std::vector<detail::argument_kind> parameters;
  std::mutex mutex;
  std::map<const detail::processor*, detail::program*> programs;
};

kernel::kernel(std::string_view source, std::string name, const std::vector<binding>& bindings,
               const detail::source_file& caller)
    : state_(std::make_shared<state>(detail::assemble(source, std::move(name), bindings, caller), source)) {}

const std::string& kernel::name() const noexcept { return state_->source.entry; }

bool kernel::runs_on(device where) const noexcept {
  return detail::takes_language(where.info().backend, state_->source.language);
}

device kernel::target() const {
  const detail::context& where = detail::current_context();
  const auto fits = [&](device candidate) { return runs_on(candidate); };
  if (const auto named = std::ranges::find_if(where.devices, fits); named != where.devices.end())
    return *named;

  std::optional<device> found;
  if (where.automatic) {
    detail::find_gpus({this, 1}, {}, [&](device gpu) {
      found = gpu;
      return false;
    });
  }
  if (found) return *found;

  const auto host = std::ranges::find_if(where.devices, &device::is_host);
  return state_->stand_in_for(host != where.devices.end() ? *host : where.devices.front());
}

void kernel::compile(device where) const { state_->program_on(state_->stand_in_for(where)); }

std::size_t kernel::max_group_size() const { return state_->program_on(target()).max_group_size; }

void kernel::launch(grid shape, std::span<const detail::argument> arguments) const {
  state_->check_kinds(arguments);
  const device where = target();
  detail::program& loaded = state_->program_on(where);
  check_launch(loaded, where, shape, arguments);
  if (shape.groups == 0) return;

  detail::channel& way = where.processor().own_channel();
  std::vector<detail::allocation> temporaries;
  std::vector<detail::launch_argument> sent;
  try {
    for (const detail::argument& argument : arguments) sent.push_back(send(argument, where, temporaries));
    way.commands().launch(loaded, shape, sent);
  } catch (...) {
    way.commands().wait();  // the pool must not hand out memory that an upload is still writing
    throw;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) way.download(sent[i].memory, 0, arguments[i].download);
  way.commands().wait();
}

std::vector<std::string> check_portable(const kernel& checked) {
  return detail::check_everywhere(checked.state_->source);
}

}  // namespace yoke
