// `flow_model`: a kernel or shader with the description of its streams and constants, as Caravela has it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yoke/core/kernel.hpp>
#include <yoke/skeletons/flow_model/description.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

struct flow_state;

/// One of the caller's streams, with its type erased.
struct flow_input {
  flow_type type;
  std::size_t length;
  std::span<const std::byte> bytes;
};

template <flow_element T>
flow_input as_flow_input(const std::vector<T>& values) {
  return {static_cast<flow_type>(flow_stream(std::vector<T>()).index()), values.size(),
          std::as_bytes(std::span(values))};
}

struct flow_swap {
  std::size_t output;
  std::size_t input;

  friend bool operator==(flow_swap, flow_swap) = default;
};

}  // namespace detail

/// A value that is cheap to copy, and that any number of threads may run at once. It is also a serial stage,
/// whose items are whatever it can be called with, and may be the GPU side of a `hyb_farm`.
///
/// A model is code. Trust one no more than you would a program.
class flow_model : public detail::serial_skeleton<flow_model> {
 public:
  /// Throws `argument_error`, which names the element that is wrong. Nothing is compiled yet.
  explicit flow_model(flow_description description);

  /// Reads a file. Throws `file_error`, which names the line or the element.
  [[nodiscard]] static flow_model load(const std::string& path);

  /// The same from a file's text. `origin` stands for the file in messages.
  [[nodiscard]] static flow_model from_xml(std::string_view xml, const std::string& origin = "flow_model");

  /// Writes the description, and not the settings below. Throws `file_error`.
  void save(const std::string& path) const;

  /// The text that `save` writes.
  [[nodiscard]] std::string to_xml() const;

  /// What it was made from.
  [[nodiscard]] const flow_description& description() const noexcept;

  /// A copy that launches its kernel that many times in each call. Throws `argument_error` for 0.
  [[nodiscard]] flow_model iterations(std::uint64_t count) const;

  /// A copy in which that output and that input, counted from 0, trade buffers on the device between
  /// iterations. Throws `argument_error` if either is not there, or is already in a pair.
  [[nodiscard]] flow_model swap(std::size_t output, std::size_t input) const;

  /// Runs it on `target()`, and returns what the last iteration wrote. The outputs start as zeros, and have
  /// the inputs' length. Throws `argument_error` for streams of the wrong number, type or length, or a
  /// program whose parameters do not suit them, and `compile_error`.
  [[nodiscard]] std::vector<flow_stream> operator()(const std::vector<flow_stream>& inputs) const;

  /// The same, for streams whose type is known.
  template <flow_element T>
  [[nodiscard]] std::vector<std::vector<T>> operator()(const std::vector<std::vector<T>>& inputs) const {
    std::vector<detail::flow_input> given;
    given.reserve(inputs.size());
    for (const std::vector<T>& each : inputs) given.push_back(detail::as_flow_input(each));
    std::vector<std::vector<T>> outputs;
    for (flow_stream& each : run_on(given, description().outputs, detail::as_flow_input<T>({}).type))
      outputs.push_back(std::get<std::vector<T>>(std::move(each)));
    return outputs;
  }

  /// For a model with one input and one output.
  template <flow_element T>
  [[nodiscard]] std::vector<T> operator()(const std::vector<T>& input) const {
    const detail::flow_input given = detail::as_flow_input(input);
    return std::get<std::vector<T>>(std::move(run_on({&given, 1}, 1, given.type).front()));
  }

  /// The placement's first device that one of the programs fits. Under `auto` that is a GPU, or else any
  /// OpenCL device, and on the host an OpenCL driver for the CPU. A shader runs only if no kernel fits, and
  /// one that is drawn in software is on the host. Throws `placement_error`, which says what to install, and
  /// `argument_error` for a shader beyond the driver's limits.
  [[nodiscard]] device target() const;

  /// For each program, the compilers and devices at hand that have accepted it, with its arguments and its
  /// groups. A shader is tried on the placement's device alone. Throws `compile_error` or `argument_error`.
  [[nodiscard]] std::vector<std::vector<std::string>> check() const;

  /// Equal models have one description and the same iterations and swaps.
  friend bool operator==(const flow_model& one, const flow_model& other);

  /// @cond detail
  template <class In>
  [[nodiscard]] auto worker(const detail::stage_policy& outer) const {
    return detail::func_skeleton<flow_model>(*this).worker<In>(within(outer));
  }
  [[nodiscard]] const flow_model& callable() const noexcept { return *this; }
  void add_needed_kernels(std::vector<kernel>& needed) const;
  /// @endcond

 private:
  [[nodiscard]] std::vector<flow_stream> run_on(std::span<const detail::flow_input> inputs,
                                                std::size_t outputs, flow_type type) const;

  std::shared_ptr<const detail::flow_state> state_;
  std::uint64_t iterations_ = 1;
  std::vector<detail::flow_swap> swaps_;
};

}  // namespace yoke
