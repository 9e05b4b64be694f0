// A program of its own: rounds in which several threads run streams, passes and algorithms at once, with a
// device fault in half of them. It exits with 1 if a result is wrong, or if memory grows. Its arguments are
// the seconds to go on for, and a seed. Where there is no GPU, PoCL stands in for one.
#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <future>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <yoke/core/testing.hpp>

#include "rounds.hpp"

namespace yoke::soak {
namespace {

constexpr double seconds_to_judge_memory = 360;  // a third of which must all but fill the pools
constexpr double most_growth = 1.1;

using player = std::string (*)(std::mt19937_64&);

std::string outcome_of(player play, std::uint64_t seed, const std::string& gpu, const testing::fault* fault) {
  std::mt19937_64 random(seed);
  const std::string placement =
      std::array<std::string, 4>{"auto", "auto", "cpu," + gpu, gpu}.at(random() % 4);
  const auto judge = [&](const error& failure, bool is_allowed_under_auto) {
    require(fault != nullptr && fault->has_struck() && (placement != "auto" || is_allowed_under_auto),
            fmt::format("a fault explains '{}' under {}", failure.what(), placement));
    return "a device's error";
  };
  try {
    const on scope(placement);
    return play(random);
  } catch (const device_error& failure) {
    return judge(failure, play == play_arrays);  // whose data may have been only there
  } catch (const compile_error& failure) {
    return judge(failure, false);
  }
}

void play_round(std::mt19937_64& random, const std::string& gpu,
                std::map<std::string, std::uint64_t>& outcomes) {
  std::optional<testing::fault> fault;
  if (random() % 2 == 0)
    fault.emplace(testing::fault::plan{static_cast<testing::call>(random() % 6), draw_size(random, 500),
                                       random() % 2 == 0});
  std::vector<std::future<std::string>> running;
  for (const player each : {play_stream, play_arrays, play_stream, play_arrays})
    running.push_back(
        std::async(std::launch::async, outcome_of, each, random(), gpu, fault ? &*fault : nullptr));
  for (std::future<std::string>& each : running) ++outcomes[each.get()];
  if (fault && fault->has_struck()) ++outcomes["rounds in which a fault struck"];
}

// The most that was seen in each third of the time. The first warms up.
struct memory_marks {
  void note(std::size_t third, double bytes) { most.at(third) = std::max(most.at(third), bytes / (1 << 20)); }
  [[nodiscard]] bool is_flat() const { return most[2] <= most_growth * std::max(most[0], most[1]); }

  std::array<double, 3> most{};
};

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(getpagesize());
}

// The C library keeps freed memory in an arena for each thread, so a small leak shows only in this.
double allocated_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

bool soak(double seconds, std::uint64_t seed, const std::string& gpu, bool is_on_the_host) {
  std::mt19937_64 random(seed);
  std::map<std::string, std::uint64_t> outcomes;
  memory_marks host;
  memory_marks heap;
  memory_marks on_device;
  const auto began = std::chrono::steady_clock::now();
  const auto third_at_hand = [&] {
    return static_cast<std::size_t>(
        3 * std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() / seconds);
  };
  for (std::size_t third = 0; third < 3; third = third_at_hand()) {
    if (random() % 4 == 0) clear_models();  // which also forgives a GPU that has failed
    play_round(random, gpu, outcomes);
    const activity now = counters();
    require(now.buffers_taken == now.buffers_returned, "every buffer is given back");
    const auto pooled = static_cast<double>(now.bytes_reserved - now.bytes_released);
    host.note(third, resident_bytes());
    heap.note(third, allocated_bytes() - (is_on_the_host ? pooled : 0));
    on_device.note(third, pooled);
  }
  require(counters().kernels_launched != 0, "the GPU took part");

  fmt::print("{} launches on {}, and every result right:\n", counters().kernels_launched, gpu);
  for (const auto& [outcome, count] : outcomes) fmt::print("{:>8}  {}\n", count, outcome);
  fmt::print(
      "Most MiB in each third of the time: {:.1f} resident, {:.1f} on the heap, and {:.2f} on the device\n",
      fmt::join(host.most, ", "), fmt::join(heap.most, ", "), fmt::join(on_device.most, ", "));
  if (seconds >= seconds_to_judge_memory) return host.is_flat() && heap.is_flat() && on_device.is_flat();
  fmt::print("That is too short a time to judge memory.\n");
  return true;
}

}  // namespace
}  // namespace yoke::soak

int main(int count, char** words) try {
  const yoke::device_list all = yoke::devices();
  const auto gpu = std::ranges::find_if(all, [](yoke::device each) { return each.info().is_gpu; });
  if (all.size() == 1) {
    fmt::print("skipped: no CUDA or OpenCL device\n");
    return 0;
  }
  std::optional<yoke::testing::pretend_gpu> pretence;
  if (gpu == all.end()) pretence.emplace(yoke::testing::pretend_gpu::startup());
  return yoke::soak::soak(count > 1 ? std::stod(words[1]) : 1800, count > 2 ? std::stoull(words[2]) : 1,
                          (pretence ? all.back() : *gpu).name(), pretence.has_value())
             ? 0
             : 1;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
