// What a flow-model consists of. Each field names its element in the file, which docs/flow_models.md
// describes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace yoke {

/// The types of a stream's elements, in the order of `flow_stream`'s alternatives.
enum class flow_type : std::uint8_t {
  float32,
  float64,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64
};

/// Numbers whose type is known only at run time.
using flow_stream =
    std::variant<std::vector<float>, std::vector<double>, std::vector<std::int8_t>, std::vector<std::uint8_t>,
                 std::vector<std::int16_t>, std::vector<std::uint16_t>, std::vector<std::int32_t>,
                 std::vector<std::uint32_t>, std::vector<std::int64_t>, std::vector<std::uint64_t>>;

/// One of those types.
template <class T>
concept flow_element = std::constructible_from<flow_stream, std::in_place_type_t<std::vector<T>>>;

/// That many zeros.
[[nodiscard]] flow_stream make_flow_stream(flow_type type, std::size_t length = 0);

/// As in a file: `FLOAT`, `INT` and so on.
[[nodiscard]] std::string_view name_of(flow_type type);

/// One kernel or fragment shader. A kernel's text itself tells whether it is in the shared dialect, OpenCL C,
/// CUDA C++ or PTX.
struct flow_program {
  std::string text;      ///< `ShaderProgram`.
  std::string function;  ///< `FunctionName`. For a shader, empty means `main`.
  std::string language =
      "SHADERLANG_YOKE";  ///< `LangType`. It runs if this has YOKE, OPENCL, CUDA, PTX, GLSL or HLSL in it.
  std::string runtime{};  ///< `RuntimeType`, which is only kept.
  std::string version{};  ///< `ShaderVersion`, likewise.

  /// Field by field.
  friend bool operator==(const flow_program& one, const flow_program& other);
};

/// Numbers that every work-item may read.
struct flow_constant {
  std::string name;    ///< In `ConstNames`.
  flow_stream values;  ///< In `ConstValues`. Four floats make a `FLOAT4` in `ConstTypes`.

  /// Field by field.
  friend bool operator==(const flow_constant& one, const flow_constant& other);
};

/// All that a flow-model saves. One with only shaders needs no `threads` or `blocks`.
struct flow_description {
  std::size_t size = 0;  ///< `NumData`. A stream holds that many elements, or four times its square.
  flow_type type = flow_type::float32;     ///< `DataType`.
  std::size_t inputs = 1;                  ///< `NumInput`.
  std::size_t outputs = 1;                 ///< `NumOutput`.
  std::vector<flow_program> programs{};    ///< Alternatives, of which one runs.
  std::vector<flow_constant> constants{};  ///< A kernel finds them in this order, and a shader by name.
  std::vector<std::size_t> threads{};  ///< `Threads`: all work-items, along each of one to three dimensions.
  std::vector<std::size_t> blocks{};   ///< `Blocks`: the work-items of one group, likewise.

  /// Field by field.
  friend bool operator==(const flow_description& one, const flow_description& other);
};

}  // namespace yoke
