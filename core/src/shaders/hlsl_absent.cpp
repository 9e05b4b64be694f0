// Stands in for the translation of HLSL in a build without SPIRV-Cross.
#include <yoke/core/error.hpp>

#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {

void require_hlsl_tools() {
  throw placement_error(
      "flow_model: this Yoke was built without HLSL; install libspirv-cross-c-shared-dev and glslang-tools, "
      "and build it again");
}

fragment fragment_from_hlsl(const shader_source& /*source*/) {
  require_hlsl_tools();
  return {};
}

}  // namespace yoke::detail::opengl
