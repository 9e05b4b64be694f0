// A CUDA stream.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <functional>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/context.hpp>

#include "cuda/replays.hpp"
#include "cuda/runtime.hpp"

namespace yoke::detail::cuda {
namespace {

using std::chrono::microseconds;

// Waking from sleep takes over 100 µs, and milliseconds when every core is busy. So a thread spins until that
// delay no longer matters. A hybrid worker does so only if it has a core and its waits are short, since its
// core has other work and the GPU another queue thread.
microseconds spin_time(std::chrono::steady_clock::duration last_wait) {
  constexpr microseconds short_wait(2000);
  if (!current_context().in_worker) return microseconds(10'000);
  return may_spin() && last_wait < short_wait ? short_wait : microseconds(50);
}

dim3 as_dim3(const std::array<std::size_t, 3>& sizes) {
  return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]), static_cast<unsigned>(sizes[2])};
}

class stream final : public queue {
 public:
  explicit stream(const started_card& card) : card_(card) {
    const device_scope scope(card);
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), card.index, "creating a stream");
    stream_.reset(made);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming), card.index,
          "creating an event");
    drained_.reset(event);
  }

  std::span<std::byte> pin(std::size_t bytes) override {
    const device_scope scope(card_);
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), card_.index, "pinning host memory");
    pinned_.reset(memory);
    pinned_end_ = static_cast<std::byte*>(memory) + bytes;
    return {static_cast<std::byte*>(memory), bytes};
  }

  [[nodiscard]] bool kernels_reach_pinned_memory() const noexcept override { return true; }

  [[nodiscard]] bool reaches(std::span<const std::byte> host) const override {
    const device_scope scope(card_);
    const auto is_pinned = [&](const std::byte& at) {
      cudaPointerAttributes facts{};
      check(cudaPointerGetAttributes(&facts, &at), card_.index, "looking for pinned memory");
      return facts.type == cudaMemoryTypeHost && facts.devicePointer == &at;
    };
    return is_pinned(host.front()) && is_pinned(host.back());
  }

  void upload(std::span<const std::byte> from, void* to, std::size_t offset) override {
    const device_scope scope(card_);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + offset, from.data(), from.size(),
                          cudaMemcpyHostToDevice, stream_.get()),
          card_.index, "upload");
  }

  void download(void* from, std::size_t offset, std::span<std::byte> to) override {
    const device_scope scope(card_);
    check(cudaMemcpyAsync(to.data(), static_cast<std::byte*>(from) + offset, to.size(),
                          cudaMemcpyDeviceToHost, stream_.get()),
          card_.index, "download");
  }

  void copy(void* from, std::size_t from_offset, std::size_t bytes, void* to, std::size_t offset) override {
    const device_scope scope(card_);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + offset, static_cast<std::byte*>(from) + from_offset,
                          bytes, cudaMemcpyDeviceToDevice, stream_.get()),
          card_.index, "copy");
  }

  void fill(void* memory, std::size_t offset, std::size_t bytes, std::uint32_t word) override {
    const device_scope scope(card_);
    std::byte* const first = static_cast<std::byte*>(memory) + offset;
    if (std::rotl(word, 8) == word) {
      check(cudaMemsetAsync(first, static_cast<int>(word & 0xFF), bytes, stream_.get()), card_.index,
            "filling memory");
    } else {
      check(api().fill_words(reinterpret_cast<CUdeviceptr>(first), word, bytes / sizeof word, stream_.get()),
            card_.index, "filling memory");
    }
  }

  void launch(device_kernel& kernel, const lattice& shape,
              std::span<const launch_argument> arguments) override {
    if (const auto* const foreign = dynamic_cast<foreign_kernel*>(&kernel)) {
      const device_scope scope(card_);
      check(static_cast<cudaError_t>(foreign->enqueue(stream_.get())), card_.index, kernel.name);
      return;
    }
    const auto& loaded = dynamic_cast<loaded_kernel&>(kernel);
    std::vector<void*> values;
    values.reserve(arguments.size());
    for (const launch_argument& argument : arguments) {
      const std::span<const std::byte> value = argument.bytes();
      if (loaded.parameters && value.size() != loaded.parameter_bytes[values.size()]) {
        throw wrong_argument_size(kernel, values.size(), value.size());
      }
      values.push_back(const_cast<std::byte*>(value.data()));  // NOLINT(*-const-cast): CUDA only reads it
    }
    const device_scope scope(card_);
    const cudaKernelNodeParams call{
        loaded.entry, as_dim3(shape.groups), as_dim3(shape.group_size), 0, values.data(), nullptr};
    cudaGraphExec_t graph = is_awaited(arguments) ? replays_.graph_of(call, arguments, card_.index) : nullptr;
    check(graph != nullptr
              ? cudaGraphLaunch(graph, stream_.get())
              : cudaLaunchKernel(call.func, call.gridDim, call.blockDim, call.kernelParams, 0, stream_.get()),
          card_.index, kernel.name);
  }

  void wait() override {
    const device_scope scope(card_);
    const auto began = std::chrono::steady_clock::now();
    const auto sleep_at = began + spin_time(last_wait_);
    cudaError_t status = cudaErrorNotReady;
    while (status == cudaErrorNotReady && std::chrono::steady_clock::now() < sleep_at) {
      status = cudaStreamQuery(stream_.get());
    }
    if (status == cudaErrorNotReady) {
      check(cudaEventRecord(drained_.get(), stream_.get()), card_.index, "waiting");
      status = cudaEventSynchronize(drained_.get());
    }
    // A queue thread also waits when there is nothing left to wait for, which says nothing about its kernels.
    if (const auto waited = std::chrono::steady_clock::now() - began; waited > microseconds(40))
      last_wait_ = waited;
    check(status, card_.index, "running its commands");
  }

  void* native(handle_kind kind) override {
    return kind == handle_kind::cuda_stream ? stream_.get() : nullptr;
  }

 private:
  // The host waits for a kernel that writes to it. Others are better launched plainly, one behind another.
  [[nodiscard]] bool is_awaited(std::span<const launch_argument> arguments) const {
    return std::ranges::any_of(arguments, [&](const launch_argument& each) {
      return !std::less()(each.memory, pinned_.get()) && std::less()(each.memory, pinned_end_);
    });
  }

  started_card card_;
  std::atomic<std::chrono::steady_clock::duration> last_wait_;
  owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
  owned<cudaEvent_t> drained_{nullptr, cudaEventDestroy};
  owned<void*> pinned_{nullptr, cudaFreeHost};
  void* pinned_end_ = nullptr;
  replays replays_;
};

}  // namespace

std::unique_ptr<queue> make_stream(const started_card& card) { return std::make_unique<stream>(card); }

}  // namespace yoke::detail::cuda
