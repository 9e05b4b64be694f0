// A fragment shader that computes square textures from others, on OpenGL with no window.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>

namespace yoke::detail {

enum class shading_language : std::uint8_t { glsl, hlsl };

/// The value of the uniform that has its name.
struct shader_constant {
  enum class sort : std::uint8_t { float32, float64, integer };

  std::string name;
  sort kind = sort::float32;
  std::vector<double> values;
};

struct shader_source {
  shading_language language = shading_language::glsl;
  std::string text;
  std::string entry;     ///< Empty for `main`.
  std::size_t side = 0;  ///< Of every texture, in texels of four floats.
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::vector<shader_constant> constants;
};

/// Each stream is a whole texture, with the row y = 0 first.
struct shader_job {
  std::vector<std::span<const std::byte>> inputs;
  std::vector<std::span<std::byte>> outputs;
  std::uint64_t iterations = 1;
  std::vector<std::pair<std::size_t, std::size_t>> swaps;  ///< An output, and the input that it becomes.
};

/// Any number of threads may use one at once. Messages name the elements of a flow-model.
class shader : immovable {
 public:
  virtual ~shader() = default;

  /// The device that would run it. Throws `placement_error`, which says what to install, and `argument_error`
  /// for textures beyond that device's limits.
  [[nodiscard]] virtual device target(const context& run) const = 0;

  /// Compiles it there. Throws `compile_error`, or `argument_error` if it does not suit its streams or
  /// constants.
  virtual void compile(const context& run) const = 0;

  /// Compiles it if need be, and runs it.
  virtual void run(const context& run, const shader_job& job) const = 0;
};

/// Loads nothing and compiles nothing.
[[nodiscard]] std::shared_ptr<const shader> make_shader(shader_source source);

}  // namespace yoke::detail
