// The flow-model commands. Each returns what goes to standard output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/output_file.hpp"
#include "flow/streams.hpp"

namespace yoke::apps::flow {

struct request {
  std::string model;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::uint64_t iterations = 1;
  std::vector<std::pair<std::size_t, std::size_t>> swaps;  ///< An output and an input.
  text_style style;
};

/// Throws if the extension is that of something other than a stream.
[[nodiscard]] output_kind kind_of_output(const std::string& path);

[[nodiscard]] std::string run_command(const request& asked, bool json);
[[nodiscard]] std::string check_command(const request& asked, bool json);

/// Runs a small shader in `GLSL` or `HLSL`, and says where. Throws `placement_error` if something is not
/// installed, and another exception if it fails.
[[nodiscard]] std::string try_shaders(std::string_view language);

}  // namespace yoke::apps::flow
