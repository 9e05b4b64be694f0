// The arguments of `yoke football`.
#include <ranges>

#include "cli/options.hpp"
#include "common/remark.hpp"
#include "football/commands.hpp"
#include "football/reading/cells.hpp"
#include "football/season/simulate.hpp"

namespace yoke::apps {
namespace {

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

template <class Value, class Target>
void add_choice(CLI::App& command, const std::string& flag, Target& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  const auto words = choices | std::views::keys;
  add_parsed(command, flag, target, one_of<Value>({choices.begin(), choices.end()}),
             fmt::to_string(fmt::join(words, " or ")), help)
      ->type_name(fmt::to_string(fmt::join(words, "|")));
}

void add_reading_options(CLI::App& command, football::request& asked) {
  using enum football::date_order;
  CLI::App& source = *command.add_option_group("Input")->require_option(1);
  source.add_option("FILE", asked.files, "CSV files of results");
  CLI::Option* demo = source.add_flag("--demo")->description("Use a built-in, made-up league");
  command.formatter(std::make_shared<usage_with_files>());
  command
      .add_option("--columns", asked.reading.columns,
                  "Headers that are not known, as date=NAME,home=NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ROLE=NAME");
  add_choice<football::date_order>(command, "--date-order", asked.reading.order,
                                   {{"dmy", day_first}, {"mdy", month_first}, {"ymd", year_first}},
                                   "For files in which no date settles it");
  command.add_option("--division", asked.reading.division, "Read only this division's rows")
      ->type_name("NAME")
      ->excludes(demo);
  add_encoding_option(command, asked.reading.encoding);
}

void add_model_options(CLI::App& command, football::fit_options& fit) {
  add_choice<bool>(command, "--model", fit.dixon_coles, {{"poisson", false}, {"dixon-coles", true}},
                   "The model of scores [dixon-coles]");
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

std::pair<std::string, int> parse_deduction(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const std::optional<int> points = number_from<int>(tidy(text.substr(equals + 1)));
  if (equals != std::string::npos && points && *points >= 0 && *points < 1000)
    return {text.substr(0, equals), *points};
  throw CLI::ValidationError("--deduct", in_quotes(text) + " is not TEAM=N, with N from 0 to 999");
}

void add_season_options(CLI::App& command, football::request& asked) {
  add_as_of_option(command, asked);
  add_count(command, "--runs", asked.simulation.runs, 1e15, "How many times [1e6]");
  add_seed_option(command, asked.simulation.seed);
  add_count(command, "--top", asked.top, football::most_teams, "The places that count as the top [4]");
  add_count(command, "--relegate", asked.relegated, football::most_teams, "The places that go down [3]", 0);
  add_choice<bool>(command, "--tiebreak", asked.rules.is_head_to_head,
                   {{"goal-difference", false}, {"head-to-head", true}},
                   "What first parts teams that are level on points [goal-difference]");
  add_count(command, "--rounds", asked.rules.rounds, 100, "How many times each pair meets [2]");
  command.add_option("--deduct", "Take points from a team; it may be repeated")
      ->type_name("TEAM=N")
      ->take_all()
      ->each([&](const std::string& text) { asked.rules.deductions.push_back(parse_deduction(text)); });
  add_output_option(command, "--plot", asked.plot, {".svg"}, "Draw the teams by finishing place");
}

void add_match_options(CLI::App& command, football::request& asked) {
  add_as_of_option(command, asked);
  CLI::Option* ratings =
      command.get_option_group("Input")
          ->add_option("--ratings", asked.ratings_file, "What `fit --json` printed, edited or not")
          ->type_name("FILE");
  for (const char* flag : {"--model", "--decay", "--shrink", "--as-of", "--division"})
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
  CLI::Option* runs = add_count(command, "--runs", asked.simulation.runs, football::most_replays,
                                "Also simulate each match so many times");
  add_seed_option(command, asked.simulation.seed)->needs(runs);
}

void add_backtest_options(CLI::App& command, football::request& asked) {
  add_day(command, "--from", asked.first, "The first day whose matches are forecast")->required();
  add_day(command, "--to", asked.last, "The last such day [the last result's]");
}

outcome run_football(const std::string& name, const output_kind& table, const football::request& asked,
                     const running_options& running, const action& work) {
  if (name == "season" && football::is_helping_rank()) {  // rank 0 alone reads, writes and prints
    return run_as_asked({.devices = running.devices}, {}, [&] {
      football::play_for_the_first_rank(asked.simulation.threads);
      return outcome();
    });
  }
  if (name != "season" && asked.simulation.runs == 0) {
    if (running.devices && !is_one_of(*running.devices, {"auto", "seq", "cpu"}))
      remark("--devices has no effect: only simulations use a GPU");
    if (asked.simulation.threads > 1 && name != "backtest")
      remark("--threads has no effect: a fit takes one core");
  }
  constexpr output_kind plot{"a plot of a season", "<svg [^]*\\.cut\\{"};
  command_files files{asked.files, {{asked.out, table}, {asked.plot, plot}}};
  for (const std::optional<std::string>& file : {asked.pairs.fixtures, asked.ratings_file}) {
    if (file) files.inputs.push_back(*file);
  }
  return run_as_asked(running, files, work);
}

}  // namespace

void add_football_commands(CLI::App& program, action& chosen) {
  const auto asked = std::make_shared<football::request>();
  const auto running = std::make_shared<running_options>();
  CLI::App& group = *program.add_subcommand(
      "football", "Rate teams, and forecast matches and seasons, from CSV files of results");
  group.require_subcommand(0, 1);
  const auto add = [&](const std::string& name, const std::string& help, auto* command, auto* add_own_options,
                       output_kind table, const std::vector<std::string>& examples) {
    const action work = [=] { return outcome{command(*asked, running->json)}; };
    CLI::App& added = *group.add_subcommand(name, help);
    added.callback(
        [=, &chosen] { chosen = [=] { return run_football(name, table, *asked, *running, work); }; });
    add_reading_options(added, *asked);
    add_model_options(added, asked->fit);
    add_own_options(added, *asked);
    add_output_option(added, "--out", asked->out, {".csv", ".txt"}, "Write the results for a spreadsheet");
    add_running_options(added, *running, asked->simulation.threads);
    set_examples(added, examples);
  };

  add("fit", "Find each team's attack and defence, by maximum likelihood", football::fit_command,
      add_as_of_option, {"a table of ratings", "team,attack,defence,group"},
      {"football fit results.csv", "football fit 2023.csv 2024.csv --as-of 2025-01-01 --json"});
  add("match", "Give the chances of one match, or of many", football::match_command, add_match_options,
      {"a table of matches' chances", "home,away,neutral,home_win,draw,away_win,home_odds"},
      {"football match results.csv --home Leeds --away Derby",
       "football match results.csv --fixtures next.csv --out chances.csv"});
  add("season", "Play out the rest of a season many times", football::season_command, add_season_options,
      {"a season's table", "team,played,points,expected_points,title"},
      {"football season --demo", "football season results.csv --runs 1e8 --plot places.svg"});
  add("backtest", "Score the forecasts of past matches, beside a bookmaker's", football::backtest_command,
      add_backtest_options, {"a table of forecasts", "date,home,away,home_goals,away_goals,home_win"},
      {"football backtest 2023.csv 2024.csv --from 2024-08-01"});
  set_examples(group, {"football season --demo", "football match results.csv --home Leeds --away Derby"});
}

}  // namespace yoke::apps
