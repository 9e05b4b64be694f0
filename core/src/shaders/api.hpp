// The functions of EGL and OpenGL, from a library that is loaded on first use.
#pragma once

#include <string_view>
#include <utility>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

namespace yoke::detail::opengl {

/// Null for an extension that no driver has. Throws `placement_error` if there is no EGL.
[[nodiscard]] __eglMustCastToProperFunctionPointerType address_of(const char* name);

/// Is called as the function is.
template <class Pointer>
class entry_point {
 public:
  explicit entry_point(const char* name) : pointer_(reinterpret_cast<Pointer>(address_of(name))) {}
  operator Pointer() const noexcept { return pointer_; }  // NOLINT(*-explicit-constructor)

 private:
  Pointer pointer_;
};

struct egl_api {
  entry_point<PFNEGLBINDAPIPROC> bind_api{"eglBindAPI"};
  entry_point<PFNEGLCHOOSECONFIGPROC> choose_config{"eglChooseConfig"};
  entry_point<PFNEGLCREATECONTEXTPROC> create_context{"eglCreateContext"};
  entry_point<PFNEGLDESTROYCONTEXTPROC> destroy_context{"eglDestroyContext"};
  entry_point<PFNEGLGETERRORPROC> get_error{"eglGetError"};
  entry_point<PFNEGLGETPLATFORMDISPLAYEXTPROC> get_platform_display{"eglGetPlatformDisplayEXT"};
  entry_point<PFNEGLINITIALIZEPROC> initialize{"eglInitialize"};
  entry_point<PFNEGLMAKECURRENTPROC> make_current{"eglMakeCurrent"};
  entry_point<PFNEGLQUERYDEVICEATTRIBEXTPROC> query_device_attribute{"eglQueryDeviceAttribEXT"};
  entry_point<PFNEGLQUERYDEVICEBINARYEXTPROC> query_device_binary{"eglQueryDeviceBinaryEXT"};
  entry_point<PFNEGLQUERYDEVICESTRINGEXTPROC> query_device_string{"eglQueryDeviceStringEXT"};
  entry_point<PFNEGLQUERYDEVICESEXTPROC> query_devices{"eglQueryDevicesEXT"};
};

/// They go to whichever driver has the calling thread's context.
struct gl_api {
  entry_point<PFNGLACTIVETEXTUREPROC> active_texture{"glActiveTexture"};
  entry_point<PFNGLATTACHSHADERPROC> attach_shader{"glAttachShader"};
  entry_point<PFNGLBINDFRAGDATALOCATIONPROC> bind_frag_data_location{"glBindFragDataLocation"};
  entry_point<PFNGLBINDFRAMEBUFFERPROC> bind_framebuffer{"glBindFramebuffer"};
  entry_point<PFNGLBINDTEXTUREPROC> bind_texture{"glBindTexture"};
  entry_point<PFNGLCHECKFRAMEBUFFERSTATUSPROC> check_framebuffer_status{"glCheckFramebufferStatus"};
  entry_point<PFNGLCLEARPROC> clear{"glClear"};
  entry_point<PFNGLCOMPILESHADERPROC> compile_shader{"glCompileShader"};
  entry_point<PFNGLCREATEPROGRAMPROC> create_program{"glCreateProgram"};
  entry_point<PFNGLCREATESHADERPROC> create_shader{"glCreateShader"};
  entry_point<PFNGLDELETEFRAMEBUFFERSPROC> delete_framebuffers{"glDeleteFramebuffers"};
  entry_point<PFNGLDELETEPROGRAMPROC> delete_program{"glDeleteProgram"};
  entry_point<PFNGLDELETESHADERPROC> delete_shader{"glDeleteShader"};
  entry_point<PFNGLDELETETEXTURESPROC> delete_textures{"glDeleteTextures"};
  entry_point<PFNGLDEPTHFUNCPROC> depth_func{"glDepthFunc"};
  entry_point<PFNGLDRAWARRAYSPROC> draw_arrays{"glDrawArrays"};
  entry_point<PFNGLDRAWBUFFERSPROC> draw_buffers{"glDrawBuffers"};
  entry_point<PFNGLENABLEPROC> enable{"glEnable"};
  entry_point<PFNGLFINISHPROC> finish{"glFinish"};
  entry_point<PFNGLFRAMEBUFFERTEXTURE2DPROC> framebuffer_texture{"glFramebufferTexture2D"};
  entry_point<PFNGLGENFRAMEBUFFERSPROC> gen_framebuffers{"glGenFramebuffers"};
  entry_point<PFNGLGENTEXTURESPROC> gen_textures{"glGenTextures"};
  entry_point<PFNGLGETACTIVEUNIFORMPROC> get_active_uniform{"glGetActiveUniform"};
  entry_point<PFNGLGETERRORPROC> get_error{"glGetError"};
  entry_point<PFNGLGETINTEGERVPROC> get_integer{"glGetIntegerv"};
  entry_point<PFNGLGETPROGRAMIVPROC> get_program{"glGetProgramiv"};
  entry_point<PFNGLGETPROGRAMINFOLOGPROC> get_program_log{"glGetProgramInfoLog"};
  entry_point<PFNGLGETSHADERIVPROC> get_shader{"glGetShaderiv"};
  entry_point<PFNGLGETSHADERINFOLOGPROC> get_shader_log{"glGetShaderInfoLog"};
  entry_point<PFNGLGETSTRINGPROC> get_string{"glGetString"};
  entry_point<PFNGLGETTEXIMAGEPROC> get_tex_image{"glGetTexImage"};
  entry_point<PFNGLGETTEXLEVELPARAMETERIVPROC> get_tex_level_parameter{"glGetTexLevelParameteriv"};
  entry_point<PFNGLGETUNIFORMLOCATIONPROC> get_uniform_location{"glGetUniformLocation"};
  entry_point<PFNGLLINKPROGRAMPROC> link_program{"glLinkProgram"};
  entry_point<PFNGLSHADERSOURCEPROC> shader_source{"glShaderSource"};
  entry_point<PFNGLTEXIMAGE2DPROC> tex_image{"glTexImage2D"};
  entry_point<PFNGLTEXPARAMETERIPROC> tex_parameter{"glTexParameteri"};
  entry_point<PFNGLTEXSUBIMAGE2DPROC> tex_sub_image{"glTexSubImage2D"};
  entry_point<PFNGLUNIFORM1FPROC> uniform_float{"glUniform1f"};
  entry_point<PFNGLUNIFORM1IVPROC> uniform_ints{"glUniform1iv"};
  entry_point<PFNGLUSEPROGRAMPROC> use_program{"glUseProgram"};
  entry_point<PFNGLVIEWPORTPROC> viewport{"glViewport"};
};

[[nodiscard]] const egl_api& egl();
[[nodiscard]] const gl_api& gl();

/// Throws `out_of_memory` or `device_error` if a call on this thread has failed since the last check.
void check_errors(std::string_view doing);

/// Owns an object of the calling thread's context.
class object {
 public:
  object(GLuint name, void (*release)(GLuint)) noexcept : name_(name), release_(release) {}
  object(object&& other) noexcept : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
  ~object() {
    if (name_ != 0) release_(name_);
  }

  [[nodiscard]] GLuint name() const noexcept { return name_; }

 private:
  GLuint name_;
  void (*release_)(GLuint);
};

}  // namespace yoke::detail::opengl
