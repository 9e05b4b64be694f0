// Each iteration draws one quad over the outputs. A swap only binds other textures.
#include "shaders/drawing.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "devices/counters.hpp"
#include "shaders/renderer.hpp"

namespace yoke::detail::opengl {
namespace {

constexpr std::size_t most_kept_programs = 32;
constexpr std::size_t most_kept_texture_bytes = std::size_t{256} << 20;
constexpr std::size_t texel_bytes = 4 * sizeof(float);
constexpr std::chrono::milliseconds time_between_stop_checks(10);

object new_texture() {
  GLuint name = 0;
  gl().gen_textures(1, &name);
  return {name, [](GLuint own) { gl().delete_textures(1, &own); }};
}

object new_framebuffer() {
  GLuint name = 0;
  gl().gen_framebuffers(1, &name);
  return {name, [](GLuint own) { gl().delete_framebuffers(1, &own); }};
}

// The textures of the even or of the odd iterations: the inputs, and then the outputs.
class turn {
 public:
  turn(std::vector<GLuint> textures, const drawable& own, GLenum target)
      : textures_(std::move(textures)), inputs_(own.source.inputs), target_(target) {
    gl().bind_framebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    std::vector<GLenum> attachments;
    for (GLenum i = 0; i < own.source.outputs; ++i)
      gl().framebuffer_texture(GL_FRAMEBUFFER, attachments.emplace_back(GL_COLOR_ATTACHMENT0 + i), target,
                               output(i), 0);
    if (gl().check_framebuffer_status(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
      throw device_error("flow_model: OpenGL's driver cannot draw into that many textures of floats");
    written_ = all_ = attachments;
    for (std::size_t i = 0; i < written_.size(); ++i) {
      if (!own.text.written.contains(i)) written_[i] = GL_NONE;
    }
    draw_into(written_);
  }

  [[nodiscard]] GLuint output(std::size_t index) const { return textures_[inputs_ + index]; }

  void bind_outputs() const { gl().bind_framebuffer(GL_FRAMEBUFFER, framebuffer_.name()); }

  void bind_input(std::size_t index) const {
    gl().active_texture(GL_TEXTURE0 + static_cast<GLenum>(index));
    gl().bind_texture(target_, textures_[index]);
  }

  void zero_outputs() const {
    draw_into(all_);
    gl().clear(GL_COLOR_BUFFER_BIT);
    draw_into(written_);
  }

 private:
  static void draw_into(const std::vector<GLenum>& attachments) {
    gl().draw_buffers(static_cast<GLsizei>(attachments.size()), attachments.data());
  }

  object framebuffer_ = new_framebuffer();
  std::vector<GLuint> textures_;
  std::size_t inputs_;
  GLenum target_;
  std::vector<GLenum> all_;
  std::vector<GLenum> written_;
};

// A driver queues draws without bound, so a run that can be stopped waits for them in batches.
class stop_checks {
 public:
  explicit stop_checks(std::stop_token stop) : stop_(std::move(stop)) {}

  void after_a_draw() {
    refuse_if_exiting();
    if (!stop_.stop_possible() || ++drawn_ < batch_) return;
    gl().finish();
    if (stop_.stop_requested()) throw cancelled();
    const auto now = std::chrono::steady_clock::now();
    if (now - std::exchange(last_, now) < time_between_stop_checks) batch_ *= 2;
    drawn_ = 0;
  }

 private:
  std::stop_token stop_;
  std::uint64_t drawn_ = 0;
  std::uint64_t batch_ = 2;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// The depths that the loop probe writes. A 0 stays through all later iterations, by the depth test.
class loop_checks {
 public:
  loop_checks(std::span<const turn> turns, GLsizei side) : depths_(static_cast<std::size_t>(side * side)) {
    gl().enable(GL_DEPTH_TEST);
    gl().depth_func(GL_LEQUAL);
    gl().bind_texture(GL_TEXTURE_2D, texture_.name());
    gl().tex_image(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                   nullptr);
    for (const turn& each : turns) {
      each.bind_outputs();
      gl().framebuffer_texture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_.name(), 0);
    }
    gl().clear(GL_DEPTH_BUFFER_BIT);
  }

  void after_the_last_draw() {
    gl().bind_texture(GL_TEXTURE_2D, texture_.name());
    gl().get_tex_image(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths_.data());
    check_errors("the check of the loops");
    if (std::ranges::min(depths_) != 0) return;
    throw device_error(
        "flow_model: llvmpipe ends a texel's loops after 65,535 turns in all, and this shader needs more; "
        "run it on a card, or do the work in several iterations");
  }

 private:
  object texture_ = new_texture();
  std::vector<float> depths_;
};

}  // namespace

const linked_program& canvas::program_for(const drawable& own) {
  const auto kept =
      std::ranges::find(programs_, own.key, [](const auto& each) -> auto& { return each.first; });
  if (kept != programs_.end()) {
    programs_.splice(programs_.begin(), programs_, kept);
  } else {
    const compiling_scope compiling;
    programs_.emplace_front(own.key, linked_program(own.text, own.source, driver_cuts_loops_));
    add_to_counter(&activity::kernels_compiled);
    if (programs_.size() > most_kept_programs) programs_.pop_back();
  }
  return programs_.front().second;
}

void canvas::provide_textures(std::size_t count, std::size_t side, GLenum target) {
  if (std::exchange(side_, side) != side) textures_.clear();
  if (std::exchange(target_, target) != target) textures_.clear();
  while (textures_.size() < count) {
    object made = new_texture();
    gl().bind_texture(target, made.name());
    gl().tex_parameter(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl().tex_parameter(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl().tex_parameter(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl().tex_parameter(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl().tex_image(target, 0, GL_RGBA32F, static_cast<GLsizei>(side), static_cast<GLsizei>(side), 0, GL_RGBA,
                   GL_FLOAT, nullptr);
    check_errors(fmt::format("{} textures of {} by {} texels", count, side, side));
    textures_.push_back(std::move(made));
  }
}

void canvas::draw(const drawable& own, const shader_job& job, const std::stop_token& stop) {
  const auto side = static_cast<GLsizei>(side_);
  std::vector<GLuint> order(textures_.size());
  std::ranges::transform(textures_, order.begin(), &object::name);
  std::vector<turn> turns;
  turns.emplace_back(order, own, target_);
  if (own.text.discards || own.text.written.size() < job.outputs.size()) turns[0].zero_outputs();
  for (const auto& [output, input] : job.swaps) std::swap(order[input], order[job.inputs.size() + output]);
  if (!job.swaps.empty()) turns.emplace_back(order, own, target_);
  std::optional<loop_checks> loops;
  if (programs_.front().second.probes_loops()) loops.emplace(turns, side);

  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    turns[0].bind_input(i);
    gl().tex_sub_image(target_, 0, 0, 0, side, side, GL_RGBA, GL_FLOAT, job.inputs[i].data());
  }
  turns[0].bind_outputs();
  gl().viewport(0, 0, side, side);
  stop_checks checks(stop);
  for (std::uint64_t iteration = 0; iteration < job.iterations; ++iteration) {
    if (turns.size() == 2) {
      turns[iteration % 2].bind_outputs();
      for (const auto& [output, input] : job.swaps) turns[iteration % 2].bind_input(input);
    }
    draw_quad();
    add_to_counter(&activity::kernels_launched);
    checks.after_a_draw();
  }

  if (loops) loops->after_the_last_draw();
  const turn& last = turns[(job.iterations - 1) % turns.size()];
  for (std::size_t i = 0; i < job.outputs.size(); ++i) {
    gl().bind_texture(target_, last.output(i));
    gl().get_tex_image(target_, 0, GL_RGBA, GL_FLOAT, job.outputs[i].data());
  }
  check_errors("the streams");
}

// llvmpipe makes a program's machine code at its first draw.
void canvas::draw_quad() {
  std::optional<compiling_scope> compiling;
  if (!programs_.front().second.has_drawn) compiling.emplace();
  gl().draw_arrays(GL_TRIANGLE_STRIP, 0, 4);
  programs_.front().second.has_drawn = true;
}

void canvas::run(const drawable& own, const shader_job& job, const std::stop_token& stop) {
  program_for(own).use(own.source);
  try {
    provide_textures(job.inputs.size() + job.outputs.size(), own.source.side,
                     own.text.has_rectangles ? GL_TEXTURE_RECTANGLE : GL_TEXTURE_2D);
    draw(own, job, stop);
  } catch (...) {
    gl().finish();
    textures_.clear();
    throw;
  }
  if (textures_.size() * side_ * side_ * texel_bytes > most_kept_texture_bytes) textures_.clear();
}

}  // namespace yoke::detail::opengl
