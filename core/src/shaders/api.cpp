// Loading EGL, which gives OpenGL's functions too.
#include "shaders/api.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <yoke/core/error.hpp>

namespace yoke::detail::opengl {
namespace {

void* load_egl() {
  if (void* const library = dlopen("libEGL.so.1", RTLD_NOW)) return library;
  throw placement_error(
      fmt::format("flow_model: a shader needs EGL ({}); install libegl1, with libegl-mesa0 and "
                  "libgl1-mesa-dri or the card's own OpenGL driver",
                  dlerror()));  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread
}

}  // namespace

__eglMustCastToProperFunctionPointerType address_of(const char* name) {
  static const auto look_up =
      reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(load_egl(), "eglGetProcAddress"));
  return look_up != nullptr ? look_up(name) : nullptr;
}

const egl_api& egl() {
  static const egl_api loaded;
  return loaded;
}

const gl_api& gl() {
  static const gl_api loaded;
  return loaded;
}

void check_errors(std::string_view doing) {
  const GLenum first = gl().get_error();
  if (first == GL_NO_ERROR) return;
  for (int kinds = 0; kinds < 8 && gl().get_error() != GL_NO_ERROR;)
    ++kinds;  // a lost context has no last one
  if (first == GL_OUT_OF_MEMORY)
    throw out_of_memory(fmt::format("flow_model: OpenGL's driver has no room for {}", doing));
  throw device_error(fmt::format("flow_model: OpenGL gave the error {:#x} for {}", first, doing));
}

}  // namespace yoke::detail::opengl
