// Finding the OpenCL devices of every platform.
#include <array>
#include <csignal>
#include <vector>

#include "opencl/runtime.hpp"

namespace yoke::detail {
namespace opencl {
namespace {

constexpr cl_device_info device_uuid = 0x106A;  // CL_DEVICE_UUID_KHR, which older headers lack

// PoCL installs a handler that skips a faulting division, in the host's own code too.
class keep_division_faults : immovable {
 public:
  keep_division_faults() { sigaction(SIGFPE, nullptr, &before_); }
  ~keep_division_faults() { sigaction(SIGFPE, &before_, nullptr); }

 private:
  struct sigaction before_{};
};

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
               .description =
                   fmt::format("{} ({})", device_property<std::string>(device, CL_DEVICE_NAME),
                               query<std::string>(clGetPlatformInfo, platform, cl_uint{CL_PLATFORM_NAME})),
               .backend = backend::opencl,
               .is_gpu = is_gpu,
               .has_double = device_property<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
               .units = device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
               .memory = device_property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
               .largest_buffer = device_property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
      .uuid = is_gpu ? uuid_of(device) : "",
      .driver = make_driver(name, device)};
}

}  // namespace
}  // namespace opencl

std::vector<found_device> list_opencl_devices() {
  const opencl::keep_division_faults guard;
  std::vector<found_device> found;
  for (cl_platform_id platform : opencl::list<cl_platform_id>(clGetPlatformIDs)) {
    for (cl_device_id device :
         opencl::list<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL})) {
      found.push_back(opencl::describe(platform, device, found.size()));
    }
  }
  if (found.empty()) {
    throw device_error(
        "no OpenCL driver offers a device; install your GPU's, or pocl-opencl-icd for the CPU");
  }
  return found;
}

}  // namespace yoke::detail
