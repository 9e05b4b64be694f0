// A stack of kernels, and as many threads as it keeps busy.
#include "start/compilers.hpp"

#include <algorithm>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <ranges>

#include <fmt/format.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/detail/thread_pool.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t most_deferred_kernels = 64;

struct kernel_backlog {
  std::mutex mutex;
  std::list<kernel> deferred;
  bool defers = true;
  std::list<kernel> waiting;
  std::list<kernel> running;
  std::size_t threads = 0;
};

void serve_as_compiler(const std::stop_token& stop) {
  const core_reservation own_core;
  auto& all = immortal<kernel_backlog>();
  std::unique_lock lock(all.mutex);
  while (!all.waiting.empty()) {
    const auto own = all.waiting.begin();
    all.running.splice(all.running.end(), all.waiting, own);
    lock.unlock();
    make_gpus_ready({&*own, 1}, stop, [](device) { return true; });
    lock.lock();
    all.running.erase(own);
  }
  --all.threads;
}

void add_waiting(kernel_backlog& all, const kernel& code) {
  const auto is_same = [&](const kernel& other) { return &state_of(other) == &state_of(code); };
  if (std::ranges::any_of(all.running, is_same)) return;
  all.waiting.remove_if(is_same);
  all.waiting.push_front(code);
  if (all.threads > core_count() / 3) return;
  in_background(serve_as_compiler);
  ++all.threads;
}

}  // namespace

void compile_in_background(const kernel& code) {
  auto& all = immortal<kernel_backlog>();
  const std::scoped_lock lock(all.mutex);
  add_waiting(all, code);
}

void compile_when_started(const kernel& code) {
  auto& all = immortal<kernel_backlog>();
  const std::scoped_lock lock(all.mutex);
  if (!all.defers) {
    add_waiting(all, code);
    return;
  }
  if (all.deferred.size() == most_deferred_kernels) all.deferred.pop_front();
  all.deferred.push_back(code);
}

void compile_deferred_kernels() {
  auto& all = immortal<kernel_backlog>();
  const std::scoped_lock lock(all.mutex);
  all.defers = false;
  for (; !all.deferred.empty(); all.deferred.pop_front()) add_waiting(all, all.deferred.front());
}

void forget_compilers() { std::construct_at(&immortal<kernel_backlog>()); }

bool is_compiling() {
  auto& all = immortal<kernel_backlog>();
  const std::scoped_lock lock(all.mutex);
  return all.threads != 0;
}

void make_gpus_ready(std::span<const kernel> kernels, const std::stop_token& stop,
                     function_ref<bool(device)> found) try {
  for (const kernel& each : kernels | std::views::drop(1)) compile_in_background(each);
  find_gpus(kernels, stop, found);
} catch (const std::exception& failure) {
  log_warning(fmt::format("auto: going on without a GPU: {}", failure.what()));
}

}  // namespace yoke::detail
