// Registering measurements, and taking times and peaks of memory.
#include "targets.hpp"

#include <chrono>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace yoke::bench {

void add_measurement(const std::string& name, std::function<double()> measure) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [measure = std::move(measure)](benchmark::State& state) {
                                 try {
                                   while (state.KeepRunning()) state.counters["figure"] = measure();
                                 } catch (const std::exception& failure) {
                                   state.SkipWithError(failure.what());
                                 }
                               })
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

std::optional<double> peak_mebibytes_so_far(const std::string& process) {
  std::ifstream status("/proc/" + process + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(line.find(':') + 1)) / 1024;
  }
  return std::nullopt;
}

std::string output_of(support::process running) {
  support::outcome result = running.wait();
  if (result.exit_code != 0) throw std::runtime_error(result.err);
  return std::move(result.out);
}

double peak_mebibytes_of(support::process running) {
  double peak = 0;
  while (const std::optional<double> now = peak_mebibytes_so_far(std::to_string(running.id()))) {
    peak = *now;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  output_of(std::move(running));
  return peak;
}

target no_loss_from_sharing(const std::string& label, const std::string& together,
                            std::vector<std::string> sides) {
  return {label + ", against the faster side", together, std::move(sides), target::sense::at_least, 0.97};
}

double seconds_of(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace yoke::bench
