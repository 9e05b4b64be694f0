// A shader from its placement to its results.
#include <mutex>

#include <fmt/format.h>

#include <yoke/core/detail/log.hpp>
#include <yoke/core/detail/observer.hpp>
#include <yoke/core/detail/shader.hpp>

#include "devices/counters.hpp"
#include "shaders/drawing.hpp"
#include "shaders/renderer.hpp"

namespace yoke::detail {
namespace opengl {
namespace {

// All that linking depends on, which is neither the side nor the constants' values.
std::string link_key_of(const shader_source& source) {
  std::string key = fmt::format("{} {} {} {}", static_cast<int>(source.language), source.inputs,
                                source.outputs, source.entry);
  for (const shader_constant& each : source.constants)
    key += fmt::format(" {} {} {}", each.name, static_cast<int>(each.kind), each.values.size());
  return key + '\n' + source.text;
}

void check_limits(const shader_source& source, const renderer_facts& limits) {
  const auto check = [&](std::string_view element, std::size_t asked, std::size_t most,
                         std::string_view units) {
    if (asked <= most) return;
    throw signature_mismatch(fmt::format("flow_model: {} is {}, and the limit of {} is {} {}", element, asked,
                                         limits.description, most, units));
  };
  check("NumData", source.side, limits.longest_side,
        "texels along a texture's side; a shader's stream has 4 * NumData * NumData floats");
  check("NumInput", source.inputs, limits.most_inputs, "samplers");
  check("NumOutput", source.outputs, limits.most_outputs, "outputs");
}

class fragment_shader final : public shader {
 public:
  explicit fragment_shader(shader_source source) : source_(std::move(source)), key_(link_key_of(source_)) {}

  [[nodiscard]] device target(const context& run) const override { return place(run).where; }

  void compile(const context& run) const override {
    perform(place(run), [&](canvas& own, const drawable& what) { own.program_for(what).use(source_); });
  }

  void run(const context& run, const shader_job& job) const override {
    const shader_place at = place(run);
    const traced working(at.where, occupation::work, "shader");
    perform(at, [&](canvas& own, const drawable& what) { own.run(what, job, run.stop); });
    for (const auto each : job.inputs) count_copy(at.where, direction::upload, each.size());
    for (const auto each : job.outputs) count_copy(at.where, direction::download, each.size());
  }

 private:
  [[nodiscard]] shader_place place(const context& run) const {
    const shader_place at = place_shader(run);
    if (source_.language == shading_language::hlsl) require_hlsl_tools();
    check_limits(source_, *at.facts);
    return at;
  }

  [[nodiscard]] const fragment& text() const {
    const std::scoped_lock lock(mutex_);
    if (!text_)
      text_ = source_.language == shading_language::glsl ? fragment_from_glsl(source_)
                                                         : fragment_from_hlsl(source_);
    return *text_;
  }

  void perform(const shader_place& at, function_ref<void(canvas&, const drawable&)> work) const {
    const drawable what{source_, text(), key_};
    at.drawer->perform([&](canvas& own) { work(own, what); });
    std::call_once(reported_, [&] {
      log_info(fmt::format("{}: a shader runs on {}", at.where.name(), at.facts->description));
      for (const std::string& each : what.text.warnings) log_warning("flow_model: ShaderProgram: " + each);
      for (const std::string& each : what.text.undeclared)
        log_warning(fmt::format("flow_model: ShaderProgram has no uniform {}, which is in ConstNames", each));
    });
  }

  shader_source source_;
  std::string key_;
  mutable std::mutex mutex_;
  mutable std::optional<fragment> text_;
  mutable std::once_flag reported_;
};

}  // namespace
}  // namespace opengl

std::shared_ptr<const shader> make_shader(shader_source source) {
  return std::make_shared<const opengl::fragment_shader>(std::move(source));
}

}  // namespace yoke::detail
