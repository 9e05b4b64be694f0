// Runs the benchmarks in random order, and prints one table. Exits with 1 if one fails or misses its target.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <yoke/core/file.hpp>

#include "results.hpp"

namespace yoke::bench {
namespace {

void print_usage() {
  std::cout << "yoke_bench [--quick] [--json] [--chart=FILE.svg] [Google Benchmark's flags]\n"
               "  --quick  one measurement of each in place of five, and no pass of over 10^8 elements\n\n";
  benchmark::PrintDefaultHelp();
}

// Shows each measurement's median as it comes, on standard error, and keeps it.
struct median_reporter : benchmark::ConsoleReporter {
  median_reporter() : ConsoleReporter(OO_None) { SetOutputStream(&std::cerr); }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& each : runs) {
      if (!each.counters.contains("figure")) {
        medians[each.run_name.function_name] = NAN;
        ConsoleReporter::ReportRuns({each});
        continue;
      }
      if (each.aggregate_name != "median" && each.repetitions != 1) continue;
      medians.try_emplace(each.run_name.function_name, each.counters.at("figure"));
      ConsoleReporter::ReportRuns({each});
    }
  }

  std::map<std::string, double> medians;  // NaN for one that has failed
};

std::vector<target> add_all(bool is_quick) {
  std::vector<target> all;
  for (const std::vector<target>& some :
       {add_season_rates(),    add_season_processes(),
        add_gpu_passes(),      add_simulations(),
        add_cpu_passes(),      add_shapes(),
        add_arrays(),          add_algorithms(),
        add_hybrid_rates(),    add_auto_sweep(is_quick ? 100'000'000 : 1'000'000'000),
        add_profiling_costs(), add_stream_rates(),
        add_stream_upkeep(),   add_colony_quality(),
        add_colony_rates(),    add_football_fits(),
        add_image_folders(),   add_image_frames(),
        add_flow_swaps(),      add_remote_rates(),
        add_portable_cpp(),    add_small_items(),
        add_event_streams(),   add_video(),
        add_whole_programs(),  add_shader_swaps(),
        add_c_programs()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

// What follows the flag, which is taken out.
std::optional<std::string> take_flag(std::vector<char*>& words, std::string_view flag) {
  const auto found = std::ranges::find_if(words, [&](std::string_view word) {
    return flag.ends_with('=') ? word.starts_with(flag) : word == flag;
  });
  if (found == words.end()) return std::nullopt;
  std::string value = *found + flag.size();
  words.erase(found);
  return value;
}

int run_benchmarks(std::vector<char*> words) {
  const bool is_quick = take_flag(words, "--quick").has_value();
  const bool is_json = take_flag(words, "--json").has_value();
  const std::optional<std::string> chart = take_flag(words, "--chart=");
  std::string repetitions = is_quick ? "--benchmark_repetitions=1" : "--benchmark_repetitions=5";
  std::string interleaving = "--benchmark_enable_random_interleaving=true";
  words.insert(words.begin() + 1, {repetitions.data(), interleaving.data()});
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data(), print_usage);
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;

  const std::vector<target> targets = add_all(is_quick);
  median_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  const std::vector<result> all = results_of(targets, reporter.medians);
  std::cout << (is_json ? results_as_json(all) : results_as_text(all));
  if (chart) write_file(*chart, results_as_chart(all));
  const bool has_failed =
      std::ranges::any_of(reporter.medians, [](const auto& each) { return std::isnan(each.second); });
  if (has_failed) std::cerr << "A measurement failed, and is marked ERROR above.\n";
  return has_failed || std::ranges::any_of(all, &result::is_missed) ? 1 : 0;
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) try {
  if (count == 4 && std::string(words[1]) == "child") {
    yoke::bench::stream_into_slow_sink(words[2], std::stoull(words[3]));
    return 0;
  }
  return yoke::bench::run_benchmarks({words, words + count});
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
