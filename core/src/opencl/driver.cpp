// An OpenCL device: its context, memory and compiler.
#include <algorithm>
#include <array>
#include <utility>

#include "opencl/build_log.hpp"
#include "opencl/runtime.hpp"
#include "opencl/spir.hpp"

namespace yoke::detail::opencl {
namespace {

class opencl_device final : public driver {
 public:
  opencl_device(std::string name, cl_device_id device) : name_(std::move(name)), device_(device) {}

  void start() override {
    cl_int status = CL_SUCCESS;
    context_.reset(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status));
    check(status, name_, "starting");
    first_uses_.reset(clCreateCommandQueue(context_.get(), device_, 0, &status));
    check(status, name_, "starting");
  }

  // A driver may find room for a buffer only at its first use. That use is here, so that the caller learns of
  // a failure while it can still work in smaller pieces.
  void* allocate(std::size_t bytes) override {
    const std::string operation = fmt::format("allocating {} bytes", bytes);
    cl_int status = CL_SUCCESS;
    owned<cl_mem> memory(clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status),
                         clReleaseMemObject);
    check(status, name_, operation);
    const std::scoped_lock lock(first_use_);
    const std::byte zero{};
    status = clEnqueueFillBuffer(first_uses_.get(), memory.get(), &zero, 1, 0, 1, 0, nullptr, nullptr);
    if (status == CL_SUCCESS) status = clFinish(first_uses_.get());
    check(status == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status, name_, operation);
    return memory.release();
  }

  void release(void* memory) override {
    check(clReleaseMemObject(static_cast<cl_mem>(memory)), name_, "freeing memory");
  }

  std::unique_ptr<queue> make_queue() override { return make_command_queue(name_, context_.get(), device_); }

  std::string compiler() override {
    return fmt::format("{}, {}, driver {}, {}", device_property<std::string>(device_, CL_DEVICE_NAME),
                       device_property<std::string>(device_, CL_DEVICE_VERSION),
                       device_property<std::string>(device_, CL_DRIVER_VERSION), options());
  }

  std::string compile(const source_code& source) override {
    const std::optional<std::filesystem::path> clang =
        source.language == language::dialect_in_cpp ? clang_for(device_) : std::nullopt;
    const owned<cl_program> built =
        clang ? from_binary(compile_to_spir(*clang, source, name_), source.entry) : from_text(source.text);
    build(built.get(), source, clang ? spir_options : options());

    std::string binary(query<std::size_t>(clGetProgramInfo, built.get(), cl_uint{CL_PROGRAM_BINARY_SIZES}),
                       '\0');
    std::array destinations{binary.data()};
    check(clGetProgramInfo(built.get(), CL_PROGRAM_BINARIES, sizeof destinations, &destinations, nullptr),
          name_, "reading a compiled kernel");
    return binary;
  }

  std::unique_ptr<device_kernel> load(const std::string& binary, const std::string& name) override {
    const std::string operation = fmt::format("loading kernel '{}'", name);
    const owned<cl_program> built = from_binary(binary, name);
    build(built.get(), {.entry = name}, options());

    cl_int status = CL_SUCCESS;
    auto loaded = std::make_unique<loaded_kernel>();
    loaded->entry.reset(clCreateKernel(built.get(), name.c_str(), &status));
    if (status == CL_INVALID_KERNEL_NAME) {
      throw compile_error(fmt::format("kernel '{}': the text has no kernel of that name", name));
    }
    check(status, name_, operation);
    loaded->name = name;
    loaded->parameters = query<cl_uint>(clGetKernelInfo, loaded->entry.get(), cl_uint{CL_KERNEL_NUM_ARGS});
    loaded->max_group_size = query<std::size_t>(clGetKernelWorkGroupInfo, loaded->entry.get(), device_,
                                                cl_uint{CL_KERNEL_WORK_GROUP_SIZE});
    return loaded;
  }

 private:
  [[nodiscard]] owned<cl_program> from_text(const std::string& text) const {
    const char* first = text.c_str();
    cl_int status = CL_SUCCESS;
    owned<cl_program> made(clCreateProgramWithSource(context_.get(), 1, &first, nullptr, &status),
                           clReleaseProgram);
    check(status, name_, "reading a kernel's text");
    return made;
  }

  [[nodiscard]] owned<cl_program> from_binary(const std::string& binary, const std::string& name) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    cl_int status = CL_SUCCESS;
    owned<cl_program> made(
        clCreateProgramWithBinary(context_.get(), 1, &device_, &size, &bytes, nullptr, &status),
        clReleaseProgram);
    check(status, name_, fmt::format("loading kernel '{}'", name));
    return made;
  }

  // Division and square roots round as on the host and in CUDA, where the device can do that.
  [[nodiscard]] std::string options() const {
    const auto floats = device_property<cl_device_fp_config>(device_, CL_DEVICE_SINGLE_FP_CONFIG);
    const bool exact = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return fmt::format("-cl-std=CL1.2 -w{}{}", exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                       is_rusticl(device_) ? " -DYOKE_DETAIL_RUSTICL" : "");
  }

  void build(cl_program built, const source_code& source, const std::string& chosen) {
    const cl_int status = clBuildProgram(built, 1, &device_, chosen.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
      const auto log =
          query<std::string>(clGetProgramBuildInfo, built, device_, cl_uint{CL_PROGRAM_BUILD_LOG});
      throw compile_error(fmt::format("kernel '{}' does not compile for {}:\n{}", source.entry, name_,
                                      explain_build_log(log, source)));
    }
    check(status, name_, fmt::format("building kernel '{}'", source.entry));
  }

  std::string name_;
  cl_device_id device_;
  owned<cl_context> context_{nullptr, clReleaseContext};
  std::mutex first_use_;
  owned<cl_command_queue> first_uses_{nullptr, clReleaseCommandQueue};
};

}  // namespace

std::unique_ptr<driver> make_driver(std::string name, cl_device_id device) {
  return std::make_unique<opencl_device>(std::move(name), device);
}

}  // namespace yoke::detail::opencl
