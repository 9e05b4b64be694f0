// The arguments of `yoke aco`.
#include <memory>

#include "aco/command.hpp"
#include "cli/options.hpp"

namespace yoke::apps {
namespace {

void add_problem_options(CLI::App& command, aco::request& asked) {
  CLI::Option* files = command.add_option(
      "FILE", asked.files, "CSV tables of jobs, or benchmark files [a built-in, made-up problem]");
  command
      .add_option("--columns", asked.reading.columns,
                  "A benchmark file's order, as p,w,d; or a table's headers, as time=NAME,due=NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->needs(files);
  add_count(command, "--jobs", asked.reading.jobs, aco::most_jobs,
            "In each instance of an OR-Library file [as many as make 125 instances]")
      ->needs(files);
  add_count(command, "--instance", asked.instance, 1e9, "Solve only this one of a file's instances [all]")
      ->needs(files);
  command.add_option("--best", asked.best, "Known best costs: show the gap to each, and stop on reaching it")
      ->type_name("FILE")
      ->needs(files);
  add_encoding_option(command, asked.reading.encoding);
}

void add_search_options(CLI::App& command, aco::request& asked) {
  add_count(command, "--ants", asked.search.ants, 1e6, "In each iteration [16]");
  add_count(command, "--iterations", asked.iterations, 1e12, "Stop an instance after so many");
  const auto positive = [](const std::string& text) {
    const std::optional<double> number = number_from<double>(text);
    return number > 0 && number <= 1e9 ? number : std::nullopt;
  };
  add_parsed(command, "--seconds", asked.seconds, positive, "a number above 0 and up to 1e9",
             "Stop an instance after so long [with neither limit, it stops within seconds]")
      ->type_name("X");
  add_seed_option(command, asked.search.seed,
                  "With --iterations and no --seconds, one seed gives one schedule on any devices [1]");
}

}  // namespace

void add_aco_command(CLI::App& program, action& chosen) {
  const auto asked = std::make_shared<aco::request>();
  const auto running = std::make_shared<running_options>();
  CLI::App& command = *program.add_subcommand(
      "aco", "Order one machine's jobs for the least weighted tardiness, by an ant colony");
  add_problem_options(command, *asked);
  add_search_options(command, *asked);
  add_output_option(command, "--out", asked->out, {".csv", ".txt"}, "Write the schedule for a spreadsheet");
  add_output_option(command, "--plot", asked->plot, {".svg"}, "Draw the schedule, and how the cost fell");
  add_running_options(command, *running, asked->search.threads);
  set_examples(command, {"aco", "aco jobs.csv --seconds 10 --out schedule.csv --plot schedule.svg",
                         "aco wt100.txt --instance 7 --best wtbest100b.txt"});

  command.callback([=, &chosen] {
    command_files files{asked->files, {{asked->out, aco::schedule_table}, {asked->plot, aco::schedule_plot}}};
    if (asked->best) files.inputs.push_back(*asked->best);
    chosen = [=] {
      return run_as_asked(*running, files, [=] { return outcome{aco::command(*asked, running->json)}; });
    };
  });
}

}  // namespace yoke::apps
