// Choosing a model's device and program, and its streams' way there and back.
#include <algorithm>
#include <array>
#include <deque>
#include <future>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/thread_pool.hpp>

#include "flow_model/state.hpp"

namespace yoke::detail {
namespace {

bool is_in_the_dialect(const kernel& own) {
  return is_for(own, backend::cuda) && is_for(own, backend::opencl);
}

// A program in the device's own language is there because it does better than one in the shared dialect.
std::optional<flow_place> fit(const flow_state& model, device where) {
  std::optional<flow_place> found;
  for (const std::optional<kernel>& each : model.kernels) {
    if (!each || !each->runs_on(where)) continue;
    if (!found || (is_in_the_dialect(*found->program) && !is_in_the_dialect(*each))) found = {&*each, where};
  }
  return found;
}

placement_error no_place_for(const flow_state& model, const context& placed) {
  const auto takes = [&](backend kind) {
    return std::ranges::any_of(model.kernels, [&](const auto& each) { return each && is_for(*each, kind); });
  };
  std::vector<std::string_view> needs;
  if (takes(backend::cuda))
    needs.emplace_back("a CUDA device (install NVIDIA's driver, and build Yoke with its toolkit)");
  if (takes(backend::opencl))
    needs.emplace_back("an OpenCL device (install a driver, such as pocl-opencl-icd for the CPU)");
  return placement_error{fmt::format("flow_model: no program fits {}; it needs {}",
                                     placed.automatic ? "any device here" : placed.devices.front().name(),
                                     fmt::join(needs, " or "))};
}

// The streams on the device: the inputs, and then the outputs.
class flow_buffers {
 public:
  flow_buffers(const flow_state& model, device where, const flow_job& job)
      : inputs_(model.description.inputs) {
    const std::size_t words =
        divide_up(job.length * element_size(model.description.type), sizeof(std::uint64_t));
    const std::size_t count = inputs_ + model.description.outputs;
    while (all_.size() < count) all_.emplace_back(where, words, sizeof(std::uint64_t));
    for (std::size_t i = inputs_; i < count; ++i)
      all_[i].fill({}, {0, all_[i].bytes()});  // a kernel may not write them in full
  }

  /// In the even or the odd iterations.
  [[nodiscard]] std::vector<const allocation*> in_turn(std::uint64_t turn,
                                                       std::span<const flow_swap> swaps) const {
    std::vector<const allocation*> order;
    order.reserve(all_.size());
    for (const allocation& each : all_) order.push_back(&each);
    for (const flow_swap each : turn % 2 == 1 ? swaps : swaps.first(0))
      std::swap(order[each.input], order[inputs_ + each.output]);
    return order;
  }

 private:
  std::size_t inputs_;
  std::vector<allocation> all_;
};

// A kernel's arguments, and the memory that only they need.
class flow_arguments {
 public:
  flow_arguments(const flow_state& model, flow_place place)
      : inputs_(model.description.inputs),
        takes_tables_(!is_for(*place.program, backend::opencl)),
        constants_(place.where, model.constants) {}

  std::vector<argument> of(std::span<const allocation* const> streams) {
    std::vector<argument> all;
    add(streams.first(inputs_), all);
    if (takes_tables_ || constants_.size() != 0) all.push_back(in(constants_));
    add(streams.subspan(inputs_), all);
    return all;
  }

 private:
  void add(std::span<const allocation* const> streams, std::vector<argument>& all) {
    std::vector<std::uintptr_t> addresses;
    for (const allocation* each : streams) {
      addresses.push_back(reinterpret_cast<std::uintptr_t>(each->handle()));
      if (!takes_tables_) all.push_back({.use = access::update, .resident = each});
    }
    if (takes_tables_) all.push_back(in(tables_.emplace_back(constants_.where(), addresses)));
  }

  std::size_t inputs_;
  bool takes_tables_;
  buffer<std::byte> constants_;
  std::deque<buffer<std::uintptr_t>> tables_;
};

constexpr std::size_t bytes_a_thread = std::size_t{1} << 20;
constexpr std::size_t most_copying_threads = 8;

// The outputs on the host. Long ones are first touched by another thread, while the device works. They come
// from this thread's heap, which is likelier to have pages to reuse.
std::future<std::vector<flow_stream>> make_room(const context& run, const flow_description& model,
                                                std::size_t length) {
  std::vector<flow_stream> outputs(model.outputs, make_flow_stream(model.type));
  for (flow_stream& each : outputs) std::visit([=](auto& values) { values.reserve(length); }, each);
  const bool is_aside = length * element_size(model.type) >= bytes_a_thread && run.threads > 1;
  return std::async(is_aside ? std::launch::async : std::launch::deferred,
                    [=, all = std::move(outputs)]() mutable {
                      for (flow_stream& each : all)
                        std::visit([=](auto& values) { values.resize(length); }, each);
                      return std::move(all);
                    });
}

// Calls `copy(first, count)` for stretches of a stream's bytes. One core copies more slowly than the bus.
void in_stretches(const context& run, std::size_t bytes, function_ref<void(std::size_t, std::size_t)> copy) {
  const std::size_t shares =
      std::clamp<std::size_t>(bytes / bytes_a_thread, 1, std::min(most_copying_threads, run.threads));
  parallel_shares(run, shares, [&](std::size_t share) {
    const std::size_t first = bytes * share / shares;
    copy(first, bytes * (share + 1) / shares - first);
  });
}

std::optional<flow_place> place_of_a_kernel(const flow_state& model, const context& placed) {
  if (!has_kernel(model.description)) return std::nullopt;
  std::optional<flow_place> found;
  const auto goes_on_after = [&](device candidate) { return !(found = fit(model, candidate)); };
  if (!std::ranges::all_of(placed.devices, goes_on_after) && found) return found;
  if (placed.automatic) find_gpus({}, {}, goes_on_after);

  // That search gives each card once, and through CUDA if it can.
  if (!found && std::ranges::any_of(placed.devices, &device::is_host)) {
    for (const device each : devices()) {
      if (each.info().is_gpu && placed.automatic && !found) found = fit(model, each);
    }
    for (const device each : devices()) {
      if (!each.info().is_gpu && !found) found = fit(model, each);
    }
  }
  return found;
}

}  // namespace

flow_place place_of(const flow_state& model) {
  const context& placed = current_context();
  if (const std::optional<flow_place> found = place_of_a_kernel(model, placed)) return *found;
  std::exception_ptr absence;
  for (const std::shared_ptr<const shader>& each : model.shaders) {
    try {
      if (each) return {nullptr, each->target(placed), each.get()};
    } catch (const placement_error&) {
      if (!absence) absence = std::current_exception();
    }
  }
  if (!has_kernel(model.description)) std::rethrow_exception(absence);
  throw no_place_for(model, placed);
}

std::vector<flow_stream> run_flow(const flow_state& model, flow_place place, const flow_job& job) {
  if (place.fragment != nullptr) return run_shader(model.description, *place.fragment, job);
  const context& run = current_context();
  check_parameters(model.description, place, job.length);
  const flow_buffers streams(model, place.where, job);
  std::future<std::vector<flow_stream>> room = make_room(run, model.description, job.length);
  const std::size_t bytes = job.length * element_size(model.description.type);
  const std::vector<const allocation*> start = streams.in_turn(0, {});
  in_stretches(run, bytes, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < job.inputs.size(); ++i)
      start[i]->upload(run, job.inputs[i].bytes.subspan(first, count), first);
  });
  flow_arguments arguments(model, place);
  std::vector<std::vector<argument>> turns{arguments.of(start)};
  if (!job.swaps.empty()) turns.push_back(arguments.of(streams.in_turn(1, job.swaps)));
  try {
    launch_in_turn(run, *place.program, place.where, model.shape, turns, job.iterations);
  } catch (const compile_error& cause) {
    throw compile_error(fmt::format("flow_model: ShaderProgram: {}", cause.what()));
  } catch (const argument_error& cause) {
    throw signature_mismatch(
        fmt::format("flow_model: ShaderProgram does not suit NumInput, NumConstant, NumOutput or Blocks: {}",
                    cause.what()));
  }

  std::vector<flow_stream> outputs = room.get();
  const std::vector<const allocation*> last = streams.in_turn(job.iterations - 1, job.swaps);
  in_stretches(run, bytes, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const auto all =
          std::visit([](auto& values) { return std::as_writable_bytes(std::span(values)); }, outputs[i]);
      last[model.description.inputs + i]->download(run, all.subspan(first, count), first);
    }
  });
  return outputs;
}

}  // namespace yoke::detail
