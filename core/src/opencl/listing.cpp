// Finding the OpenCL devices of every platform.
#include <array>
#include <filesystem>
#include <vector>

#include <unistd.h>

#include <yoke/core/detail/environment.hpp>

#include "opencl/runtime.hpp"
#include "opencl/spir.hpp"

namespace yoke::detail {
namespace opencl {
namespace {

constexpr cl_device_info device_uuid = 0x106A;  // CL_DEVICE_UUID_KHR, which older headers lack

// PoCL offers no device, and says nothing, if it cannot make the folder that it compiles in.
std::string reason_for_no_device(bool has_pocl) {
  namespace fs = std::filesystem;
  const fs::path caches =
      environment("XDG_CACHE_HOME").value_or(environment("HOME").value_or("/tmp") + "/.cache");
  const fs::path folder = environment("POCL_CACHE_DIR").value_or(caches / "pocl/kcache");
  if (!has_pocl || ::access(folder.c_str(), W_OK) == 0)
    return "no OpenCL driver offers a device; install your GPU's, or pocl-opencl-icd for the CPU";
  return fmt::format("PoCL cannot make its cache folder, {}; set POCL_CACHE_DIR to one that can be written",
                     folder.string());
}

// Both of OpenCL's listings report "none" as an error.
template <class Handle, class List, class... Args>
std::vector<Handle> list(List get, Args... args) {
  cl_uint count = 0;
  if (get(args..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check(get(args..., count, handles.data(), nullptr), "opencl", "listing devices");
  return handles;
}

std::string uuid_of(cl_device_id device) {
  std::array<char, 16> uuid{};
  if (clGetDeviceInfo(device, device_uuid, uuid.size(), uuid.data(), nullptr) != CL_SUCCESS) return {};
  return {uuid.begin(), uuid.end()};
}

found_device describe(cl_platform_id platform, cl_device_id device, std::size_t index) {
  const std::string name = fmt::format("opencl:{}", index);
  const bool is_gpu = !is_cpu(device);
  return {
      .info = {.name = name,
               .description = fmt::format("{} ({})", device_property<std::string>(device, CL_DEVICE_NAME),
                                          name_of(platform)),
               .backend = backend::opencl,
               .is_gpu = is_gpu,
               .has_double = device_property<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
               .units = device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
               .memory = device_property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
               .largest_buffer = device_property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
               .has_cpp = clang_for(device).has_value()},
      .uuid = is_gpu ? uuid_of(device) : "",
      .driver = make_driver(name, device)};
}

}  // namespace
}  // namespace opencl

std::vector<found_device> list_opencl_devices() {
  bool has_pocl = false;
  std::vector<found_device> found;
  for (cl_platform_id platform : opencl::list<cl_platform_id>(clGetPlatformIDs)) {
    has_pocl = has_pocl || opencl::name_of(platform) == "Portable Computing Language";
    for (cl_device_id device :
         opencl::list<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL})) {
      found.push_back(opencl::describe(platform, device, found.size()));
    }
  }
  if (found.empty()) throw device_error(opencl::reason_for_no_device(has_pocl));
  return found;
}

}  // namespace yoke::detail
