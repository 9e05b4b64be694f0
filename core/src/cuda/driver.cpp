// CUDA devices. They use the primary context, shared with users' own code, so it is never reset or
// configured.
#include <array>
#include <cstdlib>
#include <iterator>
#include <memory>

#include <sys/mman.h>

#include <yoke/core/detail/arithmetic.hpp>

#include "cuda/nvrtc.hpp"
#include "cuda/runtime.hpp"

namespace yoke::detail {
namespace cuda {
namespace {

class pinning final : public memory_source {
 public:
  explicit pinning(const started_card& card) : card_(&card) {}

  void* allocate(std::size_t bytes) override {
    const device_scope scope(*card_);
    // Pages of the process's own, unlike the driver's, can still be read after a fork.
    const std::size_t page = bytes >= huge_page ? huge_page : small_page;
    const std::size_t size = round_up(bytes, small_page);
    std::unique_ptr<void, decltype(&std::free)> memory(std::aligned_alloc(page, round_up(size, page)),
                                                       std::free);
    if (!memory) throw out_of_memory(fmt::format("the host has no room to pin {} bytes", bytes));
    madvise(memory.get(), size, MADV_HUGEPAGE);
    check(cudaHostRegister(memory.get(), size, cudaHostRegisterPortable), card_->index,
          fmt::format("pinning {} bytes", bytes));
    return memory.release();
  }

  void release(void* memory) override {
    const device_scope scope(*card_);
    check(cudaHostUnregister(memory), card_->index, "freeing pinned memory");
    std::free(memory);  // NOLINT(*-no-malloc, *-owning-memory)
  }

 private:
  static constexpr std::size_t small_page = std::size_t{64} << 10;  // the largest that a system has
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  const started_card* card_;
};

// CUDA tells how many parameters there are only by refusing the one after the last. Drivers before 12.4 give
// another error at once.
void ask_for_parameters(loaded_kernel& loaded) {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  cudaError_t status = cudaSuccess;
  while ((status = cudaFuncGetParamInfo(loaded.entry, loaded.parameter_bytes.size(), &offset, &bytes)) ==
         cudaSuccess)
    loaded.parameter_bytes.push_back(bytes);
  cudaGetLastError();
  if (status == cudaErrorInvalidValue) loaded.parameters = loaded.parameter_bytes.size();
}

class card final : public driver {
 public:
  card(int index, CUdevice handle, int architecture)
      : card_{index}, handle_(handle), architecture_(architecture) {}

  void start() override {
    check(api().retain_primary_context(&card_.context, handle_), card_.index, "starting");
    const device_scope scope(card_);
    check(cudaInitDevice(card_.index, 0, 0), card_.index, "starting");
  }

  void make_current() override { check(cudaSetDevice(card_.index), card_.index, "making it current"); }

  void* allocate(std::size_t bytes) override {
    const device_scope scope(card_);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), card_.index, fmt::format("allocating {} bytes", bytes));
    return memory;
  }

  void release(void* memory) override {
    const device_scope scope(card_);
    check(cudaFree(memory), card_.index, "freeing memory");
  }

  memory_source* pinned_memory() override { return &pinning_; }

  std::unique_ptr<queue> make_queue() override { return make_stream(card_); }

  std::string compiler() override { return fmt::format("{} for sm_{}", compiler_version(), architecture_); }

  std::string compile(const source_code& source) override { return cuda::compile(source, architecture_); }

  [[nodiscard]] bool compiles_before_start() const noexcept override { return true; }

  std::unique_ptr<device_kernel> load(const std::string& binary, const std::string& name) override {
    const device_scope scope(card_);
    const std::string operation = fmt::format("loading kernel '{}'", name);
    const char* symbol = binary.c_str();
    const char* image = &binary[binary.find('\0') + 1];

    auto loaded = std::make_unique<loaded_kernel>();
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0), card_.index,
          operation);
    loaded->library.reset(library);
    check(cudaLibraryGetKernel(&loaded->entry, library, symbol), card_.index, operation);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, loaded->entry), card_.index, operation);

    ask_for_parameters(*loaded);
    loaded->name = name;
    loaded->max_group_size = static_cast<std::size_t>(attributes.maxThreadsPerBlock);
    return loaded;
  }

 private:
  started_card card_;
  CUdevice handle_;
  int architecture_;
  pinning pinning_{card_};
};

found_device describe(int index) {
  const auto require = [&](CUresult status) { check(status, index, "reading its properties"); };
  CUdevice handle = 0;
  require(api().device(&handle, index));
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    require(api().attribute(&value, which, handle));
    return value;
  };
  std::array<char, 256> name{};
  require(api().name(name.data(), name.size() - 1, handle));
  CUuuid uuid{};
  require(api().uuid(&uuid, handle));
  std::size_t memory = 0;
  require(api().memory(&memory, handle));
  const int architecture = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  return {.info = {.name = fmt::format("cuda:{}", index),
                   .description = name.data(),
                   .backend = backend::cuda,
                   .is_gpu = true,
                   .units = static_cast<std::size_t>(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)),
                   .memory = memory,
                   .largest_buffer = memory},
          .uuid = {std::begin(uuid.bytes), std::end(uuid.bytes)},
          .driver = std::make_unique<card>(index, handle, architecture)};
}

}  // namespace
}  // namespace cuda

std::vector<found_device> list_cuda_devices() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    int driver_version = 0;
    cudaDriverGetVersion(&driver_version);
    cudaGetLastError();
    if (driver_version == 0)
      throw device_error("no NVIDIA driver is installed; for an NVIDIA card, install one");
    if (status == cudaErrorNoDevice)
      throw device_error("the driver shows no card; see nvidia-smi and CUDA_VISIBLE_DEVICES");
    throw device_error(fmt::format("{}; install a driver for CUDA {} or later, and restart",
                                   cudaGetErrorString(status), CUDART_VERSION / 1000));
  }
  std::vector<found_device> found;
  found.reserve(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index) found.push_back(cuda::describe(index));
  return found;
}

}  // namespace yoke::detail
