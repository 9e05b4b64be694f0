// Choosing a kernel's device, and finding its program there.
#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/core/testing.hpp>

#include "analysis/arguments.hpp"
#include "analysis/doubles.hpp"
#include "analysis/signature.hpp"
#include "devices/faults.hpp"
#include "devices/processor.hpp"
#include "kernels/launch.hpp"
#include "portable/assemble.hpp"
#include "portable/check.hpp"
#include "portable/library.hpp"

namespace yoke {
namespace {

bool also_checks_with_nvrtc() {
  static const bool is_asked_for = detail::environment("YOKE_CHECK_CUDA") == "1";
  return is_asked_for;
}

std::string last_origin(const std::vector<binding>& bindings) {
  std::string origin;
  for (const binding& each : bindings) {
    const detail::definition& bound = each.definition();
    if (!bound.signature.empty() || bound.kind == detail::definition::form::function)
      origin = fmt::format("{}:{}", std::filesystem::path(bound.file).filename().string(), bound.line);
  }
  return origin;
}

}  // namespace

struct detail::kernel_state {
  kernel_state(assembled_kernel assembled, const std::vector<binding>& bindings)
      : code(std::move(assembled)), origin(last_origin(bindings)) {}

  [[nodiscard]] bool needs_missing_double(device where) noexcept {
    const source_code* const own = code.first_for(where.info());
    if (has_double(where) || own == nullptr) return false;
    std::call_once(searched_for_double, [&] { uses_double = computes_in_double(*own); });
    return uses_double;
  }

  // The device that runs this kernel for `wanted`: itself, or for the host an OpenCL device that is the CPU.
  [[nodiscard]] device stand_in_for(device wanted) const {
    const source_code& source = code.preferred();
    if (takes_language(wanted.info().backend, source.language)) return wanted;
    if (!wanted.is_host() || !takes_language(backend::opencl, source.language)) {
      throw placement_error(
          fmt::format("kernel '{}': its language needs {} device, and it is placed on {}", source.entry,
                      source.language == language::opencl_c ? "an OpenCL" : "a CUDA", wanted.name()));
    }
    const backend_listing& listing = listing_of(backend::opencl);
    for (const device candidate : listing.devices) {
      if (!candidate.info().is_gpu) return candidate;
    }
    throw placement_error(
        fmt::format("kernel '{}': to run kernels on the CPU, Yoke needs its OpenCL back end and a driver "
                    "(pocl-opencl-icd){}{}",
                    source.entry, listing.absence.empty() ? "" : ": ", listing.absence));
  }

  device_kernel& program_on(device where) {
    {
      const std::scoped_lock lock(mutex);
      if (const auto found = programs.find(&where.processor()); found != programs.end())
        return *found->second;
      if (const auto refused = refusals.find(&where.processor()); refused != refusals.end())
        throw compile_error(refused->second);
    }
    if (needs_missing_double(where)) {
      throw device_error(
          fmt::format("kernel '{}': it uses double, which {} lacks", code.preferred().entry, where.name()));
    }
    before_call(where.processor(), testing::call::compilation);
    try {
      if (also_checks_with_nvrtc() && where.info().backend != backend::cuda) check_for_cuda(code);
      device_kernel* loaded = nullptr;
      code.compile_for(where.info(),
                       [&](const source_code& source) { loaded = &where.processor().load(source); });
      const std::scoped_lock lock(mutex);
      return *(programs[&where.processor()] = loaded);
    } catch (const compile_error& refusal) {
      const std::scoped_lock lock(mutex);
      refusals.emplace(&where.processor(), refusal);
      throw;
    }
  }

  // With nowhere else to run, a GPU's refusal says more than that a driver is missing.
  [[nodiscard]] device last_resort(device wanted) try {
    return stand_in_for(wanted);
  } catch (const placement_error&) {
    const std::scoped_lock lock(mutex);
    if (wanted.is_host() && !refusals.empty()) throw compile_error(refusals.begin()->second);
    throw;
  }

  assembled_kernel code;
  std::string origin;
  std::size_t group_size = 0;  // if it is generated
  std::once_flag searched_for_double;
  bool uses_double = false;
  std::mutex mutex;
  std::map<const processor*, device_kernel*> programs;
  std::map<const processor*, compile_error> refusals;
  std::map<const processor*, signature> signatures;
};

kernel::kernel(std::string_view source, std::string_view name, std::initializer_list<binding> bindings,
               const detail::source_file& caller)
    : kernel(source, name, std::vector(bindings), caller) {}

kernel::kernel(std::string_view source, std::string_view name, const std::vector<binding>& bindings,
               const detail::source_file& caller)
    : state_(std::make_shared<detail::kernel_state>(
          detail::assembled_kernel(source, std::string(name), bindings, caller), bindings)) {}

kernel::kernel(std::string_view source, std::string_view name, const std::vector<binding>& bindings,
               const detail::source_file& scope, detail::accessor_forms forms, std::size_t group_size)
    : state_(std::make_shared<detail::kernel_state>(
          detail::assembled_kernel(source, std::string(name), bindings, scope, forms), bindings)) {
  state_->group_size = group_size;
}

std::size_t detail::group_size_of(const kernel& generated, device where) {
  return std::min(state_of(generated).group_size, generated.max_group_size(where));
}

kernel::kernel(const kernel&) noexcept = default;
kernel& kernel::operator=(const kernel&) noexcept = default;
kernel::kernel(kernel&&) noexcept = default;
kernel& kernel::operator=(kernel&&) noexcept = default;
kernel::~kernel() = default;

const std::string& kernel::name() const noexcept { return state_->code.preferred().entry; }

bool kernel::runs_on(device where) const noexcept {
  return state_->code.first_for(where.info()) != nullptr && !state_->needs_missing_double(where);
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
  return state_->last_resort(host != where.devices.end() ? *host : where.devices.front());
}

void kernel::compile(device where) const {
  const device used = state_->stand_in_for(where);
  if (detail::is_compiled_for(*this, used)) detail::before_call(used.processor(), testing::call::compilation);
  state_->program_on(used);
  // Read now, or a cost model would take that time for the first launch's.
  if (!state_->code.preferred().is_generated) static_cast<void>(detail::parameters_of(*this, used));
}

std::size_t kernel::max_group_size() const { return max_group_size(target()); }

std::size_t kernel::max_group_size(device where) const {
  return state_->program_on(state_->stand_in_for(where)).max_group_size;
}

std::vector<std::string> check_portable(const kernel& checked) {
  return detail::check_everywhere(detail::state_of(checked).code);
}

namespace detail {

kernel_state& state_of(const kernel& held) noexcept { return *held.state_; }

void launch_checked(const kernel& code, const grid& shape, std::span<const argument> arguments) {
  const device where = code.target();
  device_kernel& loaded = state_of(code).program_on(where);
  if (const signature& parameters = parameters_of(code, where))
    check_arguments(*parameters, arguments, code.name());
  run_launch(current_context(), loaded, where, lattice::of(shape), arguments, author::user);
}

void launch(const context& run, const kernel& code, device where, const grid& shape,
            std::span<const argument> arguments) {
  run_launch(run, state_of(code).program_on(where), where, lattice::of(shape), arguments, author::yoke);
}

void launch_in_turn(const context& run, const kernel& code, device where, const lattice& shape,
                    std::span<const std::vector<argument>> turns, std::uint64_t count) {
  run_launches(run, state_of(code).program_on(where), where, shape, turns, count);
}

bool is_for(const kernel& code, backend kind) noexcept {
  return takes_language(kind, state_of(code).code.preferred().language);
}

bool is_compiled_for(const kernel& code, device where) {
  kernel_state& state = state_of(code);
  const std::scoped_lock lock(state.mutex);
  return state.programs.contains(&where.processor());
}

bool is_cached_for(const kernel& code, device where) {
  const source_code* const source = state_of(code).code.first_for(where.info());
  return source != nullptr && where.processor().has_cached(with_prelude(*source, where.info().backend));
}

const signature& parameters_of(const kernel& code, device where) {
  kernel_state& state = state_of(code);
  const std::scoped_lock lock(state.mutex);
  if (const auto known = state.signatures.find(&where.processor()); known != state.signatures.end())
    return known->second;
  const source_code* const source = state.code.first_for(where.info());
  return state.signatures[&where.processor()] =
             source != nullptr ? signature_of_entry(with_prelude(*source, where.info().backend), where.info())
                               : std::nullopt;
}

const std::string& text_of(const kernel& code) noexcept { return state_of(code).code.preferred().text; }
const std::string& origin_of(const kernel& code) noexcept { return state_of(code).origin; }

}  // namespace detail
}  // namespace yoke
