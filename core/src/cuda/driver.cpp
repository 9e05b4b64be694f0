// CUDA devices. They use the primary context, shared with users' own code, so it is never reset or
// configured.
#include <iterator>

#include "cuda/nvrtc.hpp"
#include "cuda/runtime.hpp"

namespace yoke::detail {
namespace cuda {
namespace {

class pinning final : public memory_source {
 public:
  explicit pinning(int index) : index_(index) {}

  void* allocate(std::size_t bytes) override {
    const device_scope scope(index_);
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), index_,
          fmt::format("pinning {} bytes", bytes));
    return memory;
  }

  void release(void* memory) override { check(cudaFreeHost(memory), index_, "freeing pinned memory"); }

 private:
  int index_;
};

class card final : public driver {
 public:
  card(int index, int architecture) : index_(index), architecture_(architecture) {}

  void start() override { check(cudaInitDevice(index_, 0, 0), index_, "starting"); }

  void make_current() override { check(cudaSetDevice(index_), index_, "making it current"); }

  void* allocate(std::size_t bytes) override {
    const device_scope scope(index_);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), index_, fmt::format("allocating {} bytes", bytes));
    return memory;
  }

  void release(void* memory) override {
    const device_scope scope(index_);
    check(cudaFree(memory), index_, "freeing memory");
  }

  memory_source* pinned_memory() override { return &pinning_; }

  std::unique_ptr<queue> make_queue() override { return make_stream(index_); }

  std::string compiler() override { return fmt::format("{} for sm_{}", compiler_version(), architecture_); }

  std::string compile(const source_code& source) override { return cuda::compile(source, architecture_); }

  std::unique_ptr<program> load(const std::string& binary, const std::string& name) override {
    const device_scope scope(index_);
    const std::string operation = fmt::format("loading kernel '{}'", name);
    const char* symbol = binary.c_str();
    const char* image = &binary[binary.find('\0') + 1];

    auto loaded = std::make_unique<loaded_kernel>();
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0), index_, operation);
    loaded->library.reset(library);
    check(cudaLibraryGetKernel(&loaded->entry, library, symbol), index_, operation);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, loaded->entry), index_, operation);

    // CUDA tells how many parameters there are only by refusing the one after the last.
    std::size_t offset = 0;
    std::size_t bytes = 0;
    while (cudaFuncGetParamInfo(loaded->entry, loaded->parameter_bytes.size(), &offset, &bytes) ==
           cudaSuccess) {
      loaded->parameter_bytes.push_back(bytes);
    }
    cudaGetLastError();

    loaded->name = name;
    loaded->parameters = loaded->parameter_bytes.size();
    loaded->max_group_size = static_cast<std::size_t>(attributes.maxThreadsPerBlock);
    return loaded;
  }

 private:
  int index_;
  int architecture_;
  pinning pinning_{index_};
};

found_device describe(int index) {
  cudaDeviceProp facts{};
  check(cudaGetDeviceProperties(&facts, index), index, "reading its properties");
  return {.info = {.name = fmt::format("cuda:{}", index),
                   .description = std::data(facts.name),
                   .backend = backend::cuda,
                   .is_gpu = true,
                   .units = static_cast<std::size_t>(facts.multiProcessorCount),
                   .memory = facts.totalGlobalMem,
                   .largest_buffer = facts.totalGlobalMem},
          .uuid = {std::begin(facts.uuid.bytes), std::end(facts.uuid.bytes)},
          .driver = std::make_unique<card>(index, facts.major * 10 + facts.minor)};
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
