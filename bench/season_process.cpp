// The time and memory of the whole `yoke football season` process.
#include <stdexcept>

#include "support/process.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

support::process start(double runs, const std::string& devices) {
  return support::process({"yoke", "football", "season", "--demo", "--runs",
                           std::to_string(static_cast<std::uint64_t>(runs)), "--devices", devices});
}

struct timed_table {
  double seconds = 0;
  std::string table;
};

timed_table time_process(double runs, const std::string& devices) {
  timed_table result;
  result.seconds = seconds_of([&] { result.table = output_of(start(runs, devices)); });
  result.table.resize(result.table.find("\nDevice"));  // without the devices' shares
  return result;
}

// So many runs that the whole process takes about 0.1 s on the cores.
double short_job() {
  static const double runs = [] {
    double guess = 1e5;
    for (int step = 0; step < 6; ++step) guess *= 0.1 / time_process(guess, "cpu").seconds;
    return guess;
  }();
  return runs;
}

double mean_seconds(const std::string& devices) {
  static const std::string expected = time_process(short_job(), "cpu").table;
  constexpr int processes = 5;
  double total = 0;
  for (int i = 0; i < processes; ++i) {
    const auto [seconds, table] = time_process(short_job(), devices);
    if (table != expected) throw std::runtime_error("two placements gave different tables\n");
    total += seconds;
  }
  return total / processes;
}

double peak_mebibytes(double runs) { return peak_mebibytes_of(start(runs, "cpu")); }

}  // namespace

std::vector<target> add_season_processes() {
  using enum target::sense;
  add_measurement("process/cpu", [] { return mean_seconds("cpu"); });
  add_measurement("process/auto", [] { return mean_seconds("auto"); });
  add_measurement("memory/short", [] { return peak_mebibytes(short_job()); });
  add_measurement("memory/long", [] { return peak_mebibytes(30 * short_job()); });
  return {{"a short job, whole process, on the cores: seconds", "process/cpu"},
          {"a short job under auto: the whole process's time against the cores'",
           "process/auto",
           {"process/cpu"},
           at_most,
           1.1},
          {"its peak memory: MiB", "memory/short"},
          {"its peak memory with 30 times the runs", "memory/long", {"memory/short"}, at_most, 1.1}};
}

}  // namespace yoke::bench
