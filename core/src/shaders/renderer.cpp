// Listing EGL's devices, making contexts, and handing work to the threads that hold them.
#include "shaders/renderer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <ranges>
#include <thread>

#include <fmt/format.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/fork.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/detail/thread.hpp>

#include "devices/processor.hpp"
#include "shaders/drawing.hpp"

namespace yoke::detail::opengl {
namespace {

std::atomic<bool> is_exiting = false;  // NOLINT(*-avoid-non-const-global-variables)
std::atomic<int> running_calls = 0;    // NOLINT(*-avoid-non-const-global-variables)

// Handlers run in reverse, so this one goes before those of a driver that has started.
void end_calls_at_exit() {
  static const unsigned generation = fork_generation();
  static_cast<void>(std::atexit([] {
    is_exiting = true;
    while (running_calls != 0 && generation == fork_generation())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }));
}

std::string gl_string(GLenum name) {
  const auto* const text = reinterpret_cast<const char*>(gl().get_string(name));
  return text != nullptr ? text : "";
}

std::size_t gl_limit(GLenum name) {
  std::array<GLint, 2> value{};  // a viewport has two
  gl().get_integer(name, value.data());
  return static_cast<std::size_t>(value[0]);
}

// A driver also bounds a texture's bytes, which only a trial with no memory tells.
std::size_t longest_side_of_floats() {
  const auto is_allowed = [](GLsizei side) {
    GLint width = 0;
    gl().tex_image(GL_PROXY_TEXTURE_2D, 0, GL_RGBA32F, side, side, 0, GL_RGBA, GL_FLOAT, nullptr);
    gl().get_tex_level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    return gl().get_error() == GL_NO_ERROR && width == side;
  };
  const auto most =
      static_cast<GLsizei>(std::min(gl_limit(GL_MAX_TEXTURE_SIZE), gl_limit(GL_MAX_VIEWPORT_DIMS)));
  const auto sides = std::views::iota(1, most + 1);
  return static_cast<std::size_t>(std::ranges::partition_point(sides, is_allowed) - sides.begin());
}

renderer_facts facts_of_this_context() {
  const std::string name = gl_string(GL_RENDERER);
  return {name, name.starts_with("llvmpipe") || name.starts_with("softpipe"), longest_side_of_floats(),
          gl_limit(GL_MAX_TEXTURE_IMAGE_UNITS), gl_limit(GL_MAX_DRAW_BUFFERS)};
}

// Current on the thread that makes it. With no attributes it is of the newest compatibility profile, which
// has gl_TexCoord and gl_FragData. The display is the program's too, so it is never terminated.
class current_gl_context : immovable {
 public:
  explicit current_gl_context(EGLDeviceEXT handle)
      : display_(egl().get_platform_display(EGL_PLATFORM_DEVICE_EXT, handle, nullptr)) {
    require(egl().initialize(display_, nullptr, nullptr) != EGL_FALSE, "eglInitialize");
    require(egl().bind_api(EGL_OPENGL_API) != EGL_FALSE, "eglBindAPI");
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    require(egl().choose_config(display_, wanted.data(), &config, 1, &count) != EGL_FALSE && count == 1,
            "eglChooseConfig");
    context_.reset(egl().create_context(display_, config, EGL_NO_CONTEXT, nullptr));
    require(context_ != nullptr, "eglCreateContext");
    require(egl().make_current(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get()) != EGL_FALSE,
            "eglMakeCurrent");
    if (const std::string version = gl_string(GL_VERSION); version < "3")
      throw device_error(fmt::format("flow_model: {} has OpenGL {}, and a shader needs 3.0",
                                     gl_string(GL_RENDERER), version));
  }

 private:
  struct release {
    void operator()(EGLContext own) const {
      egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
      egl().destroy_context(display, own);
    }
    EGLDisplay display;
  };

  static void require(bool has_succeeded, std::string_view call) {
    if (!has_succeeded)
      throw device_error(fmt::format("flow_model: {} gave the error {:#x}", call, egl().get_error()));
  }

  EGLDisplay display_;
  std::unique_ptr<void, release> context_{nullptr, {display_}};
};

std::deque<renderer>* list_renderers() {
  const compiling_scope starting;
  std::array<EGLDeviceEXT, 64> handles{};
  EGLint count = 0;
  if (egl().query_devices != nullptr) egl().query_devices(handles.size(), handles.data(), &count);
  auto& all = immortal<std::deque<renderer>>();
  for (EGLDeviceEXT each : std::span(handles).first(static_cast<std::size_t>(count))) all.emplace_back(each);
  return &all;
}

}  // namespace

void refuse_if_exiting() {
  if (is_exiting)
    throw device_lost("flow_model: a shader cannot run while the program exits, since its driver ends");
}

compiling_scope::compiling_scope() {
  refuse_if_exiting();
  in_background([ended = ended_.get_future().share()](const std::stop_token&) { ended.wait(); });
}

class renderer::context_thread : immovable {
 public:
  /// Throws `device_error` if the device gives no context.
  static context_thread* start(EGLDeviceEXT handle) {
    std::promise<context_thread*> started;
    std::future<context_thread*> made = started.get_future();
    thread([handle, shared = std::make_shared<decltype(started)>(std::move(started))] {
      try {
        context_thread own(handle);
        shared->set_value(&own);
        own.serve();
      } catch (...) {
        shared->set_exception(std::current_exception());
      }
    }).detach();
    return made.get();
  }

  /// Returns what `work` threw.
  std::exception_ptr perform(function_ref<void(canvas&)> work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [&] { return work_ == nullptr; });
    return std::exchange(failure_, nullptr);
  }

 private:
  explicit context_thread(EGLDeviceEXT handle) {
    fesetmode(FE_DFL_MODE);
    const compiling_scope starting;
    context_.emplace(handle);
    canvas_ = std::make_unique<canvas>(gl_string(GL_RENDERER).starts_with("llvmpipe"));
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; changed_.notify_one()) {
      changed_.wait(lock, [&] { return work_ != nullptr; });
      ++running_calls;
      try {
        refuse_if_exiting();
        (*work_)(*canvas_);
      } catch (...) {
        failure_ = std::current_exception();
      }
      --running_calls;
      work_ = nullptr;
    }
  }

  std::optional<current_gl_context> context_;
  std::unique_ptr<canvas> canvas_;
  std::mutex mutex_;
  std::condition_variable changed_;
  function_ref<void(canvas&)>* work_ = nullptr;
  std::exception_ptr failure_;
};

renderer::renderer(EGLDeviceEXT handle) : handle_(handle) {
  const char* const listed = egl().query_device_string(handle, EGL_EXTENSIONS);
  const auto has = [all = std::string_view(listed != nullptr ? listed : "")](std::string_view extension) {
    return all.find(extension) != std::string_view::npos;
  };
  is_card_ = !has("EGL_MESA_device_software");
  is_nvidias_ = has("EGL_NV_device_cuda");
  std::array<char, 16> uuid{};
  EGLint size = 0;
  if (has("EGL_EXT_device_persistent_id") && egl().query_device_binary != nullptr &&
      egl().query_device_binary(handle, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size) != EGL_FALSE)
    uuid_.assign(uuid.begin(), uuid.end());
}

bool renderer::is(device gpu) const {
  if (!uuid_.empty() && uuid_ == gpu.processor().uuid()) return true;
  EGLAttrib number = -1;
  return is_nvidias_ && gpu.info().backend == backend::cuda &&
         egl().query_device_attribute(handle_, EGL_CUDA_DEVICE_NV, &number) != EGL_FALSE &&
         gpu.name() == fmt::format("cuda:{}", number);
}

const std::optional<renderer_facts>& renderer::start() {
  std::call_once(starting_, [&] {
    try {
      perform([&](canvas&) { facts_ = facts_of_this_context(); });
      end_calls_at_exit();
    } catch (const device_error& cause) {
      failure_ = cause.what();
      failure_.erase(0, failure_.find(": ") + 2);
      log_info(fmt::format("a device of EGL does not start: {}", failure_));
    }
  });
  return facts_;
}

void renderer::perform(function_ref<void(canvas&)> work) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(context_thread::start(handle_));
  context_thread* const taken = idle_.back();
  idle_.pop_back();
  if (is_card_) lock.unlock();  // llvmpipe 22.3 reads other contexts' scenes while they are freed
  const std::exception_ptr failure = taken->perform(work);
  if (is_card_) lock.lock();
  idle_.push_back(taken);
  if (failure) std::rethrow_exception(failure);
}

std::deque<renderer>& renderers() {
  static const unsigned generation = fork_generation();
  if (generation != fork_generation())
    throw device_lost(
        "flow_model: OpenGL does not survive fork; fork before the first shader runs, or call exec");
  static std::deque<renderer>* const all = list_renderers();
  return *all;
}

}  // namespace yoke::detail::opengl
