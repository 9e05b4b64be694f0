// A flow-model's members, and the names of its types.
#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>

#include <fmt/format.h>

#include <yoke/core/file.hpp>

#include "flow_model/state.hpp"

namespace yoke {
namespace {

constexpr std::size_t largest_model_file = std::size_t{64} << 20;

template <std::size_t... Index>
flow_stream stream_at(std::size_t index, std::size_t length, std::index_sequence<Index...> /*all*/) {
  flow_stream made;
  ((index == Index ? void(made.emplace<Index>(length)) : void()), ...);
  return made;
}

std::vector<std::string> devices_that_accept(const detail::shader& program) try {
  const detail::context& placed = detail::current_context();
  program.compile(placed);
  return {program.target(placed).name()};
} catch (const placement_error&) {
  return {};
}

}  // namespace

flow_stream make_flow_stream(flow_type type, std::size_t length) {
  return stream_at(static_cast<std::size_t>(type), length,
                   std::make_index_sequence<std::variant_size_v<flow_stream>>());
}

std::string_view name_of(flow_type type) {
  constexpr std::array names{"FLOAT",  "DOUBLE", "CHAR", "UCHAR", "SHORT",
                             "USHORT", "INT",    "UINT", "LONG",  "ULONG"};
  return names.at(static_cast<std::size_t>(type));
}

bool operator==(const flow_program& one, const flow_program& other) = default;
bool operator==(const flow_constant& one, const flow_constant& other) = default;
bool operator==(const flow_description& one, const flow_description& other) = default;

bool operator==(const flow_model& one, const flow_model& other) {
  return one.description() == other.description() && one.iterations_ == other.iterations_ &&
         one.swaps_ == other.swaps_;
}

flow_model::flow_model(flow_description description)
    : state_(std::make_shared<const detail::flow_state>(detail::prepare_flow(std::move(description)))) {}

flow_model flow_model::load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string xml;
  for (std::array<char, 1 << 16> block{}; file && xml.size() <= largest_model_file;)
    xml.append(block.data(), static_cast<std::size_t>(file.read(block.data(), block.size()).gcount()));
  if (xml.size() > largest_model_file)
    throw file_error(fmt::format("{}: the file is over the limit of 64 MiB", path));
  if (!file.eof()) throw file_error(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  return from_xml(xml, path);
}

flow_model flow_model::from_xml(std::string_view xml, const std::string& origin) try {
  return flow_model(detail::read_flow_xml(xml, origin));
} catch (const detail::flow_fault& fault) {
  throw file_error(fmt::format("{}: {}", origin, fault.what()));
}

void flow_model::save(const std::string& path) const { write_file(path, to_xml()); }

std::string flow_model::to_xml() const { return detail::write_flow_xml(description()); }

const flow_description& flow_model::description() const noexcept { return state_->description; }

flow_model flow_model::iterations(std::uint64_t count) const {
  if (count == 0) throw argument_error("flow_model: there must be at least one iteration");
  return changed([&](flow_model& copy) { copy.iterations_ = count; });
}

// NOLINTNEXTLINE(bugprone-exception-escape): Caravela's swap, and not the standard's
flow_model flow_model::swap(std::size_t output, std::size_t input) const {
  const auto refusal = [&](const std::string& cause) {
    return argument_error(
        fmt::format("flow_model: output {} cannot swap with input {}: {}", output, input, cause));
  };
  if (output >= description().outputs || input >= description().inputs)
    throw refusal(fmt::format("they count from 0, NumOutput is {} and NumInput is {}", description().outputs,
                              description().inputs));
  if (std::ranges::any_of(
          swaps_, [&](detail::flow_swap each) { return each.output == output || each.input == input; }))
    throw refusal("one of them is in another pair");
  return changed([&](flow_model& copy) { copy.swaps_.push_back({output, input}); });
}

std::vector<flow_stream> flow_model::operator()(const std::vector<flow_stream>& inputs) const {
  std::vector<detail::flow_input> given;
  std::ranges::transform(inputs, std::back_inserter(given), detail::view_of);
  return run_on(given, description().outputs, description().type);
}

std::vector<flow_stream> flow_model::run_on(std::span<const detail::flow_input> inputs, std::size_t outputs,
                                            flow_type type) const {
  // NumData beyond a texture's limit explains more than the streams' length would.
  if (!detail::has_kernel(description())) static_cast<void>(target());
  const std::size_t length = check_streams(description(), inputs, outputs, type);
  return run_flow(*state_, place_of(*state_), {inputs, length, iterations_, swaps_});
}

device flow_model::target() const { return place_of(*state_).where; }

std::vector<std::vector<std::string>> flow_model::check() const {
  std::vector<std::vector<std::string>> all;
  for (const std::optional<kernel>& each : state_->kernels) {
    const detail::shader* const fragment = state_->shaders[all.size()].get();
    std::vector<std::string>& accepted = all.emplace_back();
    if (fragment != nullptr) accepted = devices_that_accept(*fragment);
    if (!each) continue;
    const kernel& program = *each;
    for (const device where : devices()) {
      if (!program.runs_on(where)) continue;
      run_flow(*state_, {&program, where}, {});
      accepted.push_back(where.name());
    }
    try {
      if (std::ranges::count(check_portable(program), "cuda") != 0) accepted.emplace_back("NVRTC");
    } catch (const compile_error& cause) {
      throw compile_error(fmt::format("flow_model: ShaderProgram: {}", cause.what()));
    }
  }
  return all;
}

// A GPU must run all that are named, so a model with a program for each back end names none.
void flow_model::add_needed_kernels(std::vector<kernel>& needed) const {
  std::vector<kernel> all;
  for (const std::optional<kernel>& each : state_->kernels) {
    if (each) all.push_back(*each);
  }
  const auto is_like_the_first = [&](const kernel& own) {
    return std::ranges::all_of(std::array{backend::cuda, backend::opencl}, [&](backend kind) {
      return detail::is_for(own, kind) == detail::is_for(all.front(), kind);
    });
  };
  if (!all.empty() && std::ranges::all_of(all, is_like_the_first)) needed.push_back(all.front());
}

}  // namespace yoke
