// A program that runs shaders, in the ways that could disturb it. Its argument names one, and it prints `ok`.
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

#include <yoke/core/counters.hpp>
#include <yoke/skeletons/flow_model/flow_model.hpp>

#include "shaders/api.hpp"

namespace {

using yoke::detail::opengl::egl;
using yoke::detail::opengl::entry_point;
using yoke::detail::opengl::gl;

void require(bool holds, const char* claim) {
  if (holds) return;
  std::puts(claim);
  static_cast<void>(std::fflush(stdout));
  std::_Exit(1);
}

yoke::flow_model adding(int number) {
  return yoke::flow_model(
      {.size = 1,
       .programs = {{"uniform sampler2D x; void main() { gl_FragColor = texture2D(x, vec2(0)) + " +
                         std::to_string(number) + "; }",
                     "", "SHADERLANG_GLSL"}}});
}

void add(int number) {
  require(adding(number)(std::vector<float>(4)) == std::vector(4, static_cast<float>(number)),
          "the sum is wrong");
}

bool has_loaded(const char* library) {
  return (std::ostringstream() << std::ifstream("/proc/self/maps").rdbuf()).str().find(library) !=
         std::string::npos;
}

std::vector<sighandler_t> signal_handlers() {
  std::vector<sighandler_t> all;
  for (const int each : {SIGSEGV, SIGUSR1, SIGINT}) {
    struct sigaction action{};
    sigaction(each, nullptr, &action);
    all.push_back(action.sa_handler);
  }
  return all;
}

void load_only_what_is_needed() {
  const std::vector<sighandler_t> before = signal_handlers();
  static_cast<void>(yoke::flow_model::from_xml(adding(1).to_xml()));
  require(!has_loaded("libEGL") && !has_loaded("libGL") && !has_loaded("libOpenGL"),
          "OpenGL is loaded too soon");
  add(1);
  require(has_loaded("libEGL") && !has_loaded("spirv-cross"), "GLSL loads the wrong libraries");
  require(signal_handlers() == before, "a handler is installed");
}

void keep_a_context_of_its_own() {
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  egl().query_devices(devices.size(), devices.data(), &count);
  EGLDisplay display = EGL_NO_DISPLAY;
  EGLContext own = EGL_NO_CONTEXT;
  egl().bind_api(EGL_OPENGL_API);
  for (std::size_t i = 0; i < static_cast<std::size_t>(count) && own == EGL_NO_CONTEXT; ++i) {
    display = egl().get_platform_display(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr);
    egl().initialize(display, nullptr, nullptr);
    own = egl().create_context(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  }
  require(egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own) == EGL_TRUE,
          "there is no context");
  gl().viewport(1, 2, 3, 4);
  add(1);
  std::array<GLint, 4> viewport{};
  gl().get_integer(GL_VIEWPORT, viewport.data());
  require(entry_point<PFNEGLGETCURRENTCONTEXTPROC>("eglGetCurrentContext")() == own &&
              viewport == std::array{1, 2, 3, 4},
          "the context has changed");
  egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  egl().destroy_context(display, own);
  require(entry_point<PFNEGLTERMINATEPROC>("eglTerminate")(display) == EGL_TRUE, "EGL does not end");
  add(2);
}

void exit_during_a_run() {
  static constexpr auto expect_refusal = [](const yoke::flow_model& model) {
    try {
      static_cast<void>(model(std::vector<float>(4)));
      require(false, "a shader ran after its driver ended");
    } catch (const yoke::device_lost& refusal) {
      require(std::string_view(refusal.what()).find("exits") != std::string_view::npos, "the cause is wrong");
    }
  };
  static_cast<void>(std::atexit([] {
    expect_refusal(adding(1));
    expect_refusal(adding(2));  // which has not been compiled
  }));
  std::thread(expect_refusal, adding(1).swap(0, 0).iterations(1ULL << 50)).detach();
  while (yoke::counters().kernels_launched < 10) std::this_thread::yield();
}

void refuse_in_a_forked_child() {
  add(1);
  if (fork() == 0) {
    try {
      add(1);
    } catch (const yoke::device_lost&) {
      std::_Exit(0);
    }
    std::_Exit(1);
  }
  int status = 1;
  require(wait(&status) > 0 && status == 0, "the child was not refused");
  add(2);
}

}  // namespace

int main(int count, char** arguments) {
  const std::string way = count == 2 ? arguments[1] : "";
  for (const auto& [name, act] : {std::pair{"load", &load_only_what_is_needed},
                                  {"context", &keep_a_context_of_its_own},
                                  {"exit", &exit_during_a_run},
                                  {"fork", &refuse_in_a_forked_child}}) {
    if (way != name) continue;
    act();
    std::puts("ok");
  }
}
