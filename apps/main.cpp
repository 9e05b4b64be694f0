// The `yoke` command's arguments and exit codes.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <yoke/core/error.hpp>
#include <yoke/core/placement.hpp>
#include <yoke/profiler/recording.hpp>

#include "common/text.hpp"
#include "devices.hpp"
#include "football/commands.hpp"
#include "models.hpp"

namespace yoke::apps {
namespace {

constexpr int bad_data = 1;
constexpr int bad_usage = 2;
constexpr int interrupted = 130;

// Adds an option whose text `parse` turns into a value, or into nothing if it is not `expected`.
template <class Target, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& flag, Target& target, const Parse& parse,
                        const std::string& expected, const std::string& help) {
  const auto store = [=, &target](const std::string& text) {
    const auto value = parse(text);
    if (!value) throw CLI::ValidationError(flag, fmt::format("{} is not {}", in_quotes(text), expected));
    target = *value;  // NOLINT(bugprone-optional-value-conversion): only some targets are optional
  };
  return command.add_option_function<std::string>(flag, store, help);
}

// Digits, or a power of ten as in 1e9.
auto whole_number(double least, double most) {
  return [=](const std::string& text) -> std::optional<std::uint64_t> {
    const std::optional<double> number = number_from<double>(text);
    if (!number || *number != std::floor(*number) || *number < least || *number > most) return std::nullopt;
    return static_cast<std::uint64_t>(*number);
  };
}

std::optional<double> not_negative(const std::string& text) {
  const std::optional<double> number = number_from<double>(text);
  return number && std::isfinite(*number) && *number >= 0 ? number : std::nullopt;
}

template <class Value>
auto one_of(std::map<std::string, Value> choices) {
  return [choices = std::move(choices)](const std::string& text) -> std::optional<Value> {
    const auto found = choices.find(lower_case(text));
    return found != choices.end() ? std::optional(found->second) : std::nullopt;
  };
}

struct arguments {
  football::request football;
  std::optional<std::string> devices;
  std::optional<std::string> trace;
  std::optional<std::string> report;
  bool json = false;
};

void add_reading_options(CLI::App& command, football::request& request) {
  using football::date_order;
  CLI::App& source = *command.add_option_group("Input")->require_option(1);
  source.add_option("FILE", request.files, "CSV files of results");
  source.add_flag("--demo")->description("Use a built-in, made-up league");
  command
      .add_option("--columns", request.reading.columns,
                  "Headers that are not known, as date=NAME,home=NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ROLE=NAME");
  add_parsed(command, "--date-order", request.reading.order,
             one_of<date_order>({{"dmy", date_order::day_first}, {"mdy", date_order::month_first}}),
             "dmy or mdy", "For files in which no date settles it")
      ->type_name("dmy|mdy");
  command.add_option("--encoding", request.reading.encoding, "Of the files [utf-8]")->type_name("NAME");
}

void add_running_options(CLI::App& command, arguments& given) {
  command
      .add_option("--devices", given.devices,
                  "auto, or seq, cpu, cuda:N, opencl:N with commas [YOKE_DEVICES, or auto]")
      ->type_name("LIST");
  command.add_option("--trace", given.trace, "Write what each processor did, for Perfetto")
      ->type_name("FILE.json");
  command.add_option("--report", given.report, "Write a page that shows who did the work")
      ->type_name("FILE.html");
}

// Refuses, before any work, a file that could not be written or that is one of the others.
void check_outputs(const std::vector<std::optional<std::string>>& outputs, std::vector<std::string> others) {
  namespace fs = std::filesystem;
  for (const std::optional<std::string>& file : outputs) {
    if (!file) continue;
    const fs::path path = fs::weakly_canonical(fs::absolute(*file));
    const auto is_same = [&](const std::string& other) {
      return fs::weakly_canonical(fs::absolute(other)) == path;
    };
    if (std::ranges::any_of(others, is_same))
      throw std::invalid_argument(fmt::format("{} is named twice, and would be written over", *file));
    if (fs::is_directory(path) || access((fs::exists(path) ? path : path.parent_path()).c_str(), W_OK) != 0)
      throw std::invalid_argument(
          fmt::format("cannot write {}: it is a folder, or its folder is missing or read-only", *file));
    others.push_back(*file);
  }
}

// Runs `work` under the placement, and records it if that was asked for.
std::string run_as_asked(const arguments& given, const std::function<std::string()>& work) {
  check_outputs({given.trace, given.report}, given.football.files);
  std::optional<on> placement;
  if (given.devices) placement.emplace(*given.devices);
  static_cast<void>(this_device());  // so that a wrong YOKE_DEVICES is refused before any work
  if (!given.trace && !given.report) return work();

  const recording whole;
  std::string printed = work();
  if (given.trace) whole.write_trace(*given.trace);
  if (given.report) whole.write_report(*given.report);
  return printed;
}

void add_fit_options(CLI::App& command, arguments& given) {
  football::fit_options& fit = given.football.fit;
  add_reading_options(command, given.football);
  add_parsed(command, "--model", fit.dixon_coles, one_of<bool>({{"poisson", false}, {"dixon-coles", true}}),
             "poisson or dixon-coles", "The model of scores [dixon-coles]")
      ->type_name("poisson|dixon-coles");
  add_parsed(command, "--decay", fit.decay, not_negative, "a number, 0 or more",
             "A match weighs exp(-decay * days ago) [0.0018]")
      ->type_name("X");
  add_parsed(command, "--shrink", fit.shrink, not_negative, "a number, 0 or more",
             "How hard ratings are pulled towards 0 [1]")
      ->type_name("X");
  add_parsed(command, "--as-of", fit.as_of, football::parse_iso_date, "a date as YYYY-MM-DD",
             "Matches from this day on count as not yet played")
      ->type_name("YYYY-MM-DD");
  add_running_options(command, given);
  add_parsed(command, "--threads", given.football.threads, whole_number(1, 1024),
             "a whole number from 1 to 1024", "The most CPU threads [one a core]")
      ->type_name("N");
  command.add_flag("--json", given.json, "Print JSON");
}

// Returns what the command prints.
std::string dispatch(int count, char** words) {
  CLI::App program("CPU cores and GPUs on one job.", "yoke");
  program.set_version_flag("--version", "yoke " YOKE_VERSION);
  arguments given;

  CLI::App& devices =
      *program.add_subcommand("devices", "List the processors, and say why a back end is absent");
  devices.add_flag("--json", given.json, "Print JSON");

  CLI::App& models =
      *program.add_subcommand("models", "List the cost models that have been learnt and saved");
  models.add_flag("--json", given.json, "Print JSON");
  const CLI::App& clear = *models.add_subcommand("clear", "Forget them all");

  CLI::App& football =
      *program.add_subcommand("football", "Rate teams and simulate seasons, from CSV files of results");
  CLI::App& fit =
      *football.add_subcommand("fit", "Find each team's attack and defence, by maximum likelihood");
  add_fit_options(fit, given);
  CLI::App& season = *football.add_subcommand("season", "Play out the rest of a season many times");
  add_fit_options(season, given);
  add_parsed(season, "--runs", given.football.runs, whole_number(1, 1e15), "a whole number from 1 to 1e15",
             "How many times [1e6]")
      ->type_name("N");
  add_parsed(season, "--seed", given.football.seed, number_from<std::uint64_t>,
             "a whole number from 0 to 2^64 - 1", "One seed gives the same counts on any devices [1]")
      ->type_name("N");
  program.require_subcommand(0, 1);
  football.require_subcommand(0, 1);

  try {
    program.parse(count, words);
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::CallForHelp&) {
    return program.help();
  } catch (const CLI::ParseError& misuse) {
    throw std::invalid_argument(fmt::format("{} (see --help)", misuse.what()));
  }

  if (devices.parsed()) return describe_devices(given.json);
  if (clear.parsed()) return forget_models(given.json);
  if (models.parsed()) return describe_models(given.json);
  if (!fit.parsed() && !season.parsed()) {
    throw std::invalid_argument(
        "give a command: devices, models, football fit or football season (see --help)");
  }
  return run_as_asked(given, [&] {
    return fit.parsed() ? football::fit_command(given.football, given.json)
                        : football::season_command(given.football, given.json);
  });
}

// A thread waits for the signal, because NVRTC and LLVM replace any handler while they compile. Nothing is
// half-written at any moment, so the process can end at once.
void end_on_interrupt() {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);  // which every later thread inherits
  std::thread([interrupt] {
    int signal = 0;
    sigwait(&interrupt, &signal);
    static_cast<void>(std::fputs("\nyoke: interrupted\n", stderr));
    _exit(interrupted);
  }).detach();
}

int complain(const std::exception& failure, int exit_code) {
  fmt::print(stderr, "yoke: {}\n", failure.what());
  return exit_code;
}

}  // namespace
}  // namespace yoke::apps

int main(int count, char** words) {
  using namespace yoke::apps;
  try {
    end_on_interrupt();
    fmt::print("{}", dispatch(count, words));
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
    return 0;
  } catch (const yoke::placement_error& failure) {
    return complain(failure, bad_usage);
  } catch (const std::invalid_argument& failure) {
    return complain(failure, bad_usage);
  } catch (const std::exception& failure) {
    return complain(failure, bad_data);
  }
}
