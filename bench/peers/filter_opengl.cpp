// Two framebuffers that take turns, with everything made beforehand.
#include "peers/filter_opengl.hpp"

#include <array>
#include <span>
#include <stdexcept>
#include <string_view>

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

namespace yoke::bench::peers {
namespace {

void make_a_context(bool is_on_a_card) {
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto ask =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  list(devices.size(), devices.data(), &count);
  eglBindAPI(EGL_OPENGL_API);
  for (EGLDeviceEXT each : std::span(devices).first(static_cast<std::size_t>(count))) {
    const std::string_view extensions = ask(each, EGL_EXTENSIONS);
    if (extensions.find(is_on_a_card ? "EGL_NV_device_cuda" : "EGL_MESA_device_software") ==
        std::string_view::npos)
      continue;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, each, nullptr);
    eglInitialize(display, nullptr, nullptr);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    if (context != EGL_NO_CONTEXT &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
      return;
  }
  throw std::runtime_error("EGL gives no context");
}

void use_the_filter(GLsizei side) {
  constexpr const char* corners = R"(#version 130
    void main() {
      gl_TexCoord[0] = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1);
      gl_Position = vec4(2 * gl_TexCoord[0].xy - 1, 0, 1);
    })";
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] :
       {std::pair{GLenum{GL_VERTEX_SHADER}, corners}, {GL_FRAGMENT_SHADER, filter_shader}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "y_before"), 1);
  glUniform3f(glGetUniformLocation(program, "k"), filter_a, filter_b, 1 / static_cast<float>(side));
  glViewport(0, 0, side, side);
}

}  // namespace

filter_loop filter_in_opengl(bool is_on_a_card, std::size_t side) {
  const auto width = static_cast<GLsizei>(side);
  make_a_context(is_on_a_card);
  use_the_filter(width);
  std::array<GLuint, 3> textures{};  // the two of y, and x
  std::array<GLuint, 2> framebuffers{};
  glGenTextures(3, textures.data());
  glGenFramebuffers(2, framebuffers.data());
  for (const GLuint each : textures) {
    glBindTexture(GL_TEXTURE_2D, each);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, width, 0, GL_RGBA, GL_FLOAT, nullptr);
  }
  for (std::size_t i = 0; i < 2; ++i) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers.at(i));
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures.at(1 - i), 0);
  }

  return [=](const std::vector<float>& x, const std::vector<float>& y_before) {
    glActiveTexture(GL_TEXTURE0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, width, GL_RGBA, GL_FLOAT, x.data());
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, width, GL_RGBA, GL_FLOAT, y_before.data());
    for (std::size_t i = 0; i < filter_iterations; ++i) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i % 2]);
      glBindTexture(GL_TEXTURE_2D, textures[i % 2]);
      glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    std::vector<float> y(x.size());
    glReadPixels(0, 0, width, width, GL_RGBA, GL_FLOAT, y.data());
    return y;
  };
}

}  // namespace yoke::bench::peers
