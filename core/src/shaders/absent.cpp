// Stands in for shaders in a build without them.
#include <yoke/core/detail/shader.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {
namespace {

class absent_shader final : public shader {
 public:
  [[nodiscard]] device target(const context& /*run*/) const override { refuse(); }
  void compile(const context& /*run*/) const override { refuse(); }
  void run(const context& /*run*/, const shader_job& /*job*/) const override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    throw placement_error(
        "flow_model: this Yoke was built without shaders; install libegl-dev, libgl-dev and "
        "libspirv-cross-c-shared-dev, and build it with YOKE_WITH_SHADERS");
  }
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it
std::shared_ptr<const shader> make_shader(shader_source /*source*/) {
  return std::make_shared<const absent_shader>();
}

}  // namespace yoke::detail
