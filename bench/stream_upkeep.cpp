// What a stream costs beside its work: delay, processor time and memory.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <ranges>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/yoke.hpp>

#include "support/process.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using std::chrono::steady_clock;
using namespace std::chrono_literals;

void spin_for(std::chrono::nanoseconds time) {
  for (const auto until = steady_clock::now() + time; steady_clock::now() < until;) {
  }
}

double cores_used_by(const std::function<void()>& work) {
  std::this_thread::sleep_for(50ms);  // for other benchmarks' threads to fall asleep
  const std::clock_t before = std::clock();
  const double seconds = seconds_of(work);
  return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / seconds;
}

live_stream<steady_clock::time_point> start_timing(std::vector<double>& delays) {
  const auto pass = std::identity();
  return start<steady_clock::time_point>(pipe(pass, pass, pass), [&](steady_clock::time_point pushed) {
    delays.push_back(std::chrono::duration<double, std::micro>(steady_clock::now() - pushed).count());
  });
}

double median_delay() {
  std::vector<double> delays;
  auto live = start_timing(delays);
  for (int i = 0; i < 101; ++i) {
    std::this_thread::sleep_for(3ms);
    live.push(steady_clock::now());
  }
  live.finish();
  std::ranges::sort(delays);
  return delays.at(50);
}

double idle_percent() {
  std::vector<double> delays;
  auto live = start_timing(delays);
  live.push(steady_clock::now());
  return 100 * cores_used_by([] { std::this_thread::sleep_for(300ms); });
}

double busy_cores() {
  const auto stage = [](int x) { return spin_for(10us), x; };
  return cores_used_by([&] { run(pipe(stage, stage, stage), std::views::iota(0, 30'000), [](int) {}); });
}

// How far its memory grew, at its peak, beyond what the libraries take at its start.
double mebibytes_of_child(const std::string& kind, int inputs) {
  const support::outcome result =
      support::process({"yoke_bench", "child", kind, std::to_string(inputs)}).wait();
  if (result.exit_code != 0) throw std::runtime_error(result.err);
  return std::stod(result.out);
}

}  // namespace

void stream_into_slow_sink(const std::string& kind, std::uint64_t inputs) {
  constexpr std::uint64_t million = 1'000'000;
  const double at_start = peak_mebibytes_so_far("self").value_or(0);
  std::uint64_t received = 0;
  const auto sink = [&](std::uint64_t) { spin_for(50ns), ++received; };
  const auto many = [](std::uint64_t first) { return std::views::iota(first, first + million); };
  const auto as_time = [](std::uint64_t i) { return std::chrono::microseconds(i); };
  const auto count = [](std::uint64_t all, std::uint64_t) { return all + 1; };
  const auto add_up = [&](const auto& window) { spin_for(50ns), received += window.value; };
  // The bound grows with the threads, and the shorter input must be several times as large to reach it.
  const options few{.threads = std::min<std::size_t>(detail::core_count(), 4)};
  if (kind == "farm") {
    run(farm(std::identity()), std::views::iota(std::uint64_t{0}, inputs * million), sink, few);
  } else if (kind == "keys") {
    const auto counts = time_window(as_time, 10ms).fold(std::uint64_t{0}, count);
    run(farm(counts).by_key(std::identity()), index_range{0, inputs * million}, add_up, few);
  } else if (kind == "windows") {
    run(time_window(as_time, std::chrono::seconds(inputs) / 2).fold(std::uint64_t{0}, count),
        index_range{0, inputs * million}, add_up, few);
  } else if (kind == "recorded") {
    const recording whole;
    run(farm(std::identity()), std::views::iota(std::uint64_t{0}, inputs * million), sink,
        {.max_in_flight = 32 * detail::core_count()});
  } else {
    run(pipe(flat_map(many), farm(std::identity())), std::views::iota(std::uint64_t{0}, inputs), sink, few);
  }
  if (received != inputs * million) throw std::runtime_error("a stream lost items\n");
  fmt::print("{}\n", peak_mebibytes_so_far("self").value_or(0) - at_start);
}

std::vector<target> add_stream_upkeep() {
  using enum target::sense;
  add_measurement("stream/delay", median_delay);
  add_measurement("stream/idle", idle_percent);
  if (detail::core_count() >= 16) add_measurement("stream/busy", busy_cores);
  std::vector<target> targets{
      {"an item through an idle live pipe: microseconds", "stream/delay", {}, at_most, 100},
      {"an idle live stream: percent of a core", "stream/idle", {}, at_most, 1},
      {"a busy pipe of three serial stages: cores of 16", "stream/busy", {}, at_most, 4}};
  for (const std::string kind : {"farm", "flat_map", "keys", "windows", "recorded"}) {
    const std::string task = "stream/memory/" + kind;
    add_measurement(task + "/short", [=] { return mebibytes_of_child(kind, 2); });
    add_measurement(task + "/long", [=] { return mebibytes_of_child(kind, 20); });
    targets.push_back({fmt::format("a stream's memory with ten times the input: {}", kind),
                       task + "/long",
                       {task + "/short"},
                       at_most,
                       kind == "recorded" ? 1.5 : 1.1});  // a timeline is anywhere from half full to full
  }
  return targets;
}

}  // namespace yoke::bench
