// Whole processes under `auto`, start-up included, against the better of the cores and the GPU.
#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

struct program_size {
  std::uint64_t size;
  int rounds = 1;
};

struct whole_program {
  std::string name;
  std::array<program_size, 3> sizes;
};

constexpr std::array lengths{"0.05 s", "1 s", "5 s"};  // on 16 Xeon cores

const std::vector<whole_program>& whole_programs() {
  static const std::vector<whole_program> all{
      {"nas_ep", {{{16'777'216}, {629'145'600}, {3'221'225'472}}}},
      {"nas_cg", {{{0, 12}, {2, 80}, {3, 50}}}},
      {"nas_mg", {{{1}, {3, 22}, {3, 170}}}},
      {"k_means", {{{200'000, 6}, {2'000'000, 16}, {4'000'000, 38}}}},
      {"n_body", {{{4096, 10}, {16384, 15}, {32768, 18}}}},
      {"options", {{{1'000'000, 80}, {8'000'000, 400}, {16'000'000, 950}}}},
      {"wave", {{{128, 30}, {256, 200}, {384, 250}}}},
      {"mandelbrot", {{{1500}, {7700}, {17000}}}},
      {"queries", {{{1'000'000, 8}, {30'000'000, 18}, {60'000'000, 55}}}},
      {"frames", {{{1080, 60}, {1080, 4400}, {1080, 22000}}}},
      {"darts", {{{55000}, {1'600'000}, {8'000'000}}}},
      {"ants", {{{1024, 13}, {8192, 60}, {32768, 75}}}},
      {"football", {{{1'100'000}, {33'000'000}, {165'000'000}}}}};
  return all;
}

std::vector<std::string> words_of(const std::string& name, program_size own) {
  const std::string size = std::to_string(own.size);
  const std::string repeats = std::to_string(own.rounds);
  if (name == "football") return {"yoke", "football", "season", "--demo", "--runs", size, "--json"};
  if (name == "ants") return {"yoke", "aco", "--ants", size, "--iterations", repeats, "--json"};
  return {"yoke_bench_program", name, size, repeats};
}

double answer_in(const std::string& output) {
  const auto all = nlohmann::json::parse(output);
  if (all.is_number()) return all;
  return all.contains("teams") ? all.at("teams").at(0).at("expected_points")
                               : all.at("instances").at(0).at("cost");
}

// One program at one size. A first run and the runs with what it saved are made together, and each of the two
// measurements takes its own figure.
class process_cell {
 public:
  explicit process_cell(std::vector<std::string> words) : words_(std::move(words)) {}

  double runs_a_second(const std::string& placement, bool is_first) {
    auto& [first, saved] = untaken_[placement];
    if (!(is_first ? first : saved)) std::tie(first, saved) = first_and_saved(placement);
    return 1 / std::exchange(is_first ? first : saved, std::nullopt).value_or(NAN);
  }

 private:
  std::pair<double, double> first_and_saved(const std::string& placement) {
    const auto cache = std::filesystem::temp_directory_path() / fmt::format("yoke-bench-{}", getpid());
    const double first = seconds_on(placement, cache);
    // One of the later runs will do where they are long, and the cores have nothing to save that would show.
    std::vector<double> later;
    const auto is_enough = [&] {
      return later.empty() ? placement == "cpu" && first > 0.5 : later.size() == 3 || later.back() > 2;
    };
    while (!is_enough()) later.push_back(seconds_on(placement, cache));
    std::filesystem::remove_all(cache);
    std::ranges::sort(later);
    return {first, later.empty() ? first : later[later.size() / 2]};
  }

  // NVIDIA's own cache of compiled kernels would make a first run a later one.
  double seconds_on(const std::string& placement, const std::filesystem::path& cache) {
    std::string output;
    const double seconds = seconds_of([&] {
      output = output_of(support::process(
          words_, {"YOKE_DEVICES=" + placement, "YOKE_CACHE_DIR=" + cache.string(), "CUDA_CACHE_DISABLE=1"}));
    });
    const double answer = answer_in(output);
    answer_ = answer_.value_or(answer);
    if (!(std::abs(answer / *answer_ - 1) < 1e-4))
      throw std::runtime_error(fmt::format("{}: {} gives {}, and another {}\n", fmt::join(words_, " "),
                                           placement, answer, *answer_));
    return seconds;
  }

  std::vector<std::string> words_;
  std::optional<double> answer_;
  std::map<std::string, std::pair<std::optional<double>, std::optional<double>>> untaken_;
};

void add_cell(const std::string& name, std::size_t length, program_size own, std::vector<target>& targets) {
  const std::string cuda = first_gpu(backend::cuda);
  const auto cell = std::make_shared<process_cell>(words_of(name, own));
  for (const bool is_first : {true, false}) {
    const std::string task =
        fmt::format("programs/{}/{}/{}/", name, lengths.at(length), is_first ? "first" : "saved");
    for (const std::string& placement : {std::string("cpu"), cuda, std::string("auto")}) {
      if (!cuda.empty())
        add_measurement(task + placement, [=] { return cell->runs_a_second(placement, is_first); });
    }
    targets.push_back({fmt::format("auto against the better side, whole process: {}, {}, {}", name,
                                   lengths.at(length), is_first ? "first run" : "saved models"),
                       task + "auto",
                       {task + "cpu", task + cuda},
                       target::sense::at_least,
                       is_first ? 0.7 : 0.9});
  }
}

// All the programs at their smallest size, under one placement after the other.
double cost_of_auto() {
  const auto all_on = [](const std::string& placement) {
    return [=] {
      for (const auto& [name, sizes] : whole_programs())
        output_of(support::process(words_of(name, sizes.front()), {"YOKE_DEVICES=" + placement}));
    };
  };
  return median_ratio_of(all_on("auto"), all_on("cpu"), 9);
}

}  // namespace

std::vector<target> add_whole_programs() {
  std::vector<target> targets;
  for (const auto& [name, sizes] : whole_programs()) {
    for (std::size_t length = 0; length < sizes.size(); ++length)
      add_cell(name, length, sizes.at(length), targets);
  }
  if (std::ranges::none_of(devices(), [](device each) { return each.info().is_gpu; }))
    add_measurement("programs/no GPU", cost_of_auto);
  targets.push_back({"with no GPU, whole processes under auto: their time against the cores'",
                     "programs/no GPU",
                     {},
                     target::sense::at_most,
                     1.01});
  return targets;
}

}  // namespace yoke::bench
