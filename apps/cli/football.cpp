// The arguments of `yoke football`.
#include <memory>

#include "cli/options.hpp"
#include "football/commands.hpp"
#include "football/match/replay.hpp"
#include "football/season/ranks.hpp"

namespace yoke::apps {
namespace {

struct football_arguments {
  football::request asked;
  running_options running;
};

// CLI11's own usage line leaves out what stands in an option group.
struct usage_with_files : CLI::Formatter {
  std::string make_usage(const CLI::App* /*command*/, std::string name) const override {
    return fmt::format("Usage: {} [OPTIONS] [FILE...]\n", name);
  }
};

template <class Target>
CLI::Option* add_day(CLI::App& command, const std::string& flag, Target& target, const std::string& help) {
  return add_parsed(command, flag, target, football::parse_iso_date, "a date as YYYY-MM-DD", help)
      ->type_name("YYYY-MM-DD");
}

void add_reading_options(CLI::App& command, football::request& asked) {
  using football::date_order;
  CLI::App& source = *command.add_option_group("Input")->require_option(1);
  source.add_option("FILE", asked.files, "CSV files of results");
  source.add_flag("--demo")->description("Use a built-in, made-up league");
  command.formatter(std::make_shared<usage_with_files>());
  command
      .add_option("--columns", asked.reading.columns,
                  "Headers that are not known, as date=NAME,home=NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ROLE=NAME");
  add_parsed(command, "--date-order", asked.reading.order,
             one_of<date_order>({{"dmy", date_order::day_first},
                                 {"mdy", date_order::month_first},
                                 {"ymd", date_order::year_first}}),
             "dmy, mdy or ymd", "For files in which no date settles it")
      ->type_name("dmy|mdy|ymd");
  add_encoding_option(command, asked.reading.encoding);
}

void add_model_options(CLI::App& command, football::fit_options& fit) {
  add_parsed(command, "--model", fit.dixon_coles, one_of<bool>({{"poisson", false}, {"dixon-coles", true}}),
             "poisson or dixon-coles", "The model of scores [dixon-coles]")
      ->type_name("poisson|dixon-coles");
  add_parsed(command, "--decay", fit.decay, not_negative, "a number, 0 or more",
             "A match weighs exp(-decay * days ago) [0.0018]")
      ->type_name("X");
  add_parsed(command, "--shrink", fit.shrink, not_negative, "a number, 0 or more",
             "How hard ratings are pulled towards 0 [1]")
      ->type_name("X");
}

void add_as_of_option(CLI::App& command, football::request& asked) {
  add_day(command, "--as-of", asked.fit.as_of, "Matches from this day on count as not yet played");
}

void add_season_options(CLI::App& command, football::request& asked) {
  add_as_of_option(command, asked);
  add_count(command, "--runs", asked.runs, 1e15, "How many times [1e6]");
  add_seed_option(command, asked.seed);
  add_count(command, "--top", asked.top, football::most_teams, "The places that count as the top [4]");
  add_count(command, "--relegate", asked.relegated, football::most_teams, "The places that go down [3]", 0);
  add_output_option(command, "--plot", asked.plot, {".svg"}, "Draw the teams by finishing place");
}

void add_match_options(CLI::App& command, football::request& asked) {
  add_as_of_option(command, asked);
  CLI::Option* ratings =
      command.get_option_group("Input")
          ->add_option("--ratings", asked.ratings_file, "What `fit --json` printed, edited or not")
          ->type_name("FILE");
  for (const char* flag : {"--model", "--decay", "--shrink", "--as-of"})
    ratings->excludes(command.get_option(flag));

  CLI::App& which = *command.add_option_group("Matches")->require_option(1);
  CLI::Option* home =
      which.add_option("--home", asked.pairs.home, "One match's home team")->type_name("TEAM");
  which.add_option("--fixtures", asked.pairs.fixtures, "A CSV file with the columns Home and Away")
      ->type_name("FILE");
  which.add_flag("--all")->description("Every pair of teams, both ways");
  home->needs(
      command.add_option("--away", asked.pairs.away, "Its away team")->type_name("TEAM")->needs(home));
  command.add_flag("--neutral", asked.pairs.is_neutral, "With no home advantage");
  CLI::Option* runs = add_count(command, "--runs", asked.runs, football::most_replays,
                                "Also simulate each match so many times");
  add_seed_option(command, asked.seed)->needs(runs);
}

void add_backtest_options(CLI::App& command, football::request& asked) {
  add_day(command, "--from", asked.first, "The first day whose matches are forecast")->required();
  add_day(command, "--to", asked.last, "The last such day [the last result's]");
}

command_files files_of(const football::request& asked) {
  command_files files{asked.files, {asked.out, asked.plot}};
  for (const std::optional<std::string>& file : {asked.pairs.fixtures, asked.ratings_file}) {
    if (file) files.inputs.push_back(*file);
  }
  return files;
}

// Under `mpirun`, rank 0 alone reads, writes and prints.
outcome help_with_seasons(const football_arguments& given) {
  return run_as_asked({.devices = given.running.devices}, {}, [&] {
    football::play_for_the_first_rank(given.asked.threads);
    return outcome();
  });
}

}  // namespace

void add_football_commands(CLI::App& program, action& chosen) {
  const auto given = std::make_shared<football_arguments>();
  CLI::App& group = *program.add_subcommand(
      "football", "Rate teams, and forecast matches and seasons, from CSV files of results");
  group.require_subcommand(0, 1);
  const auto add = [&](const std::string& name, const std::string& help, auto* command, auto* add_own_options,
                       const std::vector<std::string>& examples) {
    const action work = [=] { return outcome{command(given->asked, given->running.json)}; };
    CLI::App& added = *group.add_subcommand(name, help)->callback([=, &chosen] {
      chosen = [=] {
        if (name == "season" && football::is_helping_rank()) return help_with_seasons(*given);
        return run_as_asked(given->running, files_of(given->asked), work);
      };
    });
    add_reading_options(added, given->asked);
    add_model_options(added, given->asked.fit);
    add_own_options(added, given->asked);
    add_output_option(added, "--out", given->asked.out, {".csv", ".txt"},
                      "Write the results for a spreadsheet");
    add_running_options(added, given->running, given->asked.threads);
    set_examples(added, examples);
  };

  add("fit", "Find each team's attack and defence, by maximum likelihood", football::fit_command,
      add_as_of_option,
      {"football fit results.csv", "football fit 2023.csv 2024.csv --as-of 2025-01-01 --json"});
  add("match", "Give the chances of one match, or of many", football::match_command, add_match_options,
      {"football match results.csv --home Leeds --away Derby",
       "football match results.csv --fixtures next.csv --out chances.csv"});
  add("season", "Play out the rest of a season many times", football::season_command, add_season_options,
      {"football season --demo", "football season results.csv --runs 1e8 --plot places.svg"});
  add("backtest", "Score the forecasts of past matches, beside a bookmaker's", football::backtest_command,
      add_backtest_options, {"football backtest 2023.csv 2024.csv --from 2024-08-01"});
  set_examples(group, {"football season --demo", "football match results.csv --home Leeds --away Derby"});
}

}  // namespace yoke::apps
