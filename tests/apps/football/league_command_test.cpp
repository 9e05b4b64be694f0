// Leagues as they really are: divisions, statuses, rounds, deductions, tie-breaks, splits and renamed teams.
#include <fmt/format.h>

#include "support/command.hpp"

namespace yoke {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace support;

// A team is a letter. Each match has a day of its own, and by default the earlier letter wins it 1-0.
class league_file {
 public:
  explicit league_file(const std::string& further_headers = "Note")
      : text_("Date,Home,Away,Score," + further_headers) {}

  league_file& row(char home, char away, std::string_view score, std::string_view cells = "") {
    text_ += fmt::format("\n2021-{:02}-{:02},{},{},{},{}", 1 + days_ / 28, 1 + days_ % 28, home, away, score,
                         cells);
    ++days_;
    return *this;
  }

  /// Pairs of letters, with spaces between.
  league_file& play(std::string_view pairs, std::string_view cells = "") {
    for (std::size_t at = 0; at < pairs.size(); at += 3)
      row(pairs[at], pairs[at + 1], pairs[at] < pairs[at + 1] ? "1-0" : "0-1", cells);
    return *this;
  }

  /// Each pair once, at the ground of the one that is named first.
  league_file& round(std::string_view teams, std::string_view cells = "") {
    for (std::size_t home = 0; home < teams.size(); ++home) {
      for (const char away : teams.substr(home + 1)) play(std::string{teams[home], away}, cells);
    }
    return *this;
  }

  [[nodiscard]] words asked(const std::string& name, const words& more = {}) const {
    return words{"football", name, folder_.write("league.csv", text_)} + more;
  }
  [[nodiscard]] outcome run(const words& more = {}) const {
    return command(asked("season", more + words{"--runs", "500"}));
  }
  [[nodiscard]] json season(const words& more = {}) const {
    return json_from(asked("season", more + words{"--runs", "500"}));
  }
  [[nodiscard]] std::string beside(const std::string& name, std::string_view text = "") const {
    return folder_.write(name, text);
  }

 private:
  scratch_folder folder_;
  std::string text_;
  int days_ = 0;
};

std::array<int, 2> played_and_to_come(const json& season) { return {season["played"], season["remaining"]}; }

// The teams in the order of the table, if each is sure of its place there.
std::string sure_order(const json& season) {
  std::string order;
  for (const json& team : season["teams"])
    order += team["positions"][order.size()] == season["runs"] ? team["name"].get<std::string>() : "?";
  return order;
}

TEST(league, plays_the_matches_whose_status_says_that_they_are_to_come) {
  league_file league("Match Status");
  league.round("ABC", "complete")
      .row('B', 'A', "0-0", "Finished")
      .row('C', 'A', "0-0", "postponed")
      .row('C', 'B', "0-0", "SCHEDULED");
  EXPECT_THAT(played_and_to_come(league.season()), ElementsAre(4, 2));
  league.row('C', 'A', "2-0", "complete");
  EXPECT_THAT(played_and_to_come(league.season()), ElementsAre(5, 1))
      << "the postponed match has been played";
  EXPECT_EQ(league.run().err, "");
}

TEST(league, makes_no_table_of_two_divisions) {
  for (const char* header :
       {"Div", "DIVISION", "league_name", "Tier", "Competition", "Level", "League Code", "competition_id"}) {
    league_file league(header);
    league.round("ABC", "First").round("WXYZ", "Second").play("ZW", "second");
    expect_refusal(league.run(), 1, R"("First" and "Second"; choose one with --division)");
    const json second = league.season({"--division", "SECOND"});
    EXPECT_THAT(played_and_to_come(second), ElementsAre(7, 5));
    EXPECT_EQ(second["teams"].size(), 4);
    EXPECT_EQ(second["division"], "SECOND");
  }
}

TEST(league, reads_only_the_division_that_is_asked_for) {
  league_file league("League,Division");
  league.round("ABC", "North,1").round("DEFG", "North,2").round("XYZ", "South,1");
  EXPECT_EQ(json_from(league.asked("fit"))["matches"], 12);
  EXPECT_EQ(json_from(league.asked("fit", {"--division", "north"}))["matches"], 9);
  expect_refusal(league.run({"--division", "1"}), 1, R"("North / 1" and "South / 1")");
  EXPECT_EQ(league.season({"--division", "South / 1"})["teams"][0]["name"], "X");
  expect_refusal(league.run({"--division", "3"}), 2, R"(name "North / 1", "North / 2", "South / 1")");
  const std::string next = league.beside("next.csv", "Div,Home,Away\n1,B,A\n2,G,D\n");
  const json matches = json_from(league.asked("match", {"--division", "2", "--fixtures", next}))["matches"];
  ASSERT_EQ(matches.size(), 1);
  EXPECT_EQ(matches[0]["home"], "G");
  expect_refusal(league.play("ED", ",").run({"--division", "2"}), 1, "line 14: the division is missing");
  expect_refusal(league_file().round("ABC").run({"--division", "2"}), 2, "name no division");
}

TEST(league, breaks_ties_head_to_head_only_when_asked) {
  league_file league;  // A and B have 6 points, and C and D have 3
  league.row('A', 'B', "0-1")
      .row('A', 'C', "5-0")
      .row('A', 'D', "1-0")
      .row('B', 'C', "1-0")
      .row('D', 'B', "1-0")
      .row('C', 'D', "1-0");
  EXPECT_EQ(sure_order(league.season({"--rounds", "1"})), "ABDC");
  const json by_meetings = league.season({"--rounds", "1", "--tiebreak", "head-to-head"});
  EXPECT_EQ(sure_order(by_meetings), "BACD");
  EXPECT_EQ(by_meetings["tiebreak"], "head-to-head");
  expect_refusal(league.run({"--tiebreak", "coin"}), 2, "goal-difference or head-to-head");
}

TEST(league, asks_how_often_pairs_meet_once_third_meetings_have_begun) {
  league_file league;
  league.round("ABCD").round("DCBA");
  EXPECT_EQ(league.season()["rounds"], 2);
  league.play("AB CD");
  expect_refusal(league.run(), 1, "--rounds N");
  EXPECT_THAT(played_and_to_come(league.season({"--rounds", "3"})), ElementsAre(14, 4));
  EXPECT_THAT(played_and_to_come(league.season({"--rounds", "4"})), ElementsAre(14, 10));
  EXPECT_EQ(league.season({"--rounds", "4"})["rounds"], 4);
  EXPECT_THAT(league.run({"--rounds", "2"}).err, HasSubstr("is there 3 times, beyond --rounds"));
  EXPECT_THAT(played_and_to_come(league.row('A', 'C', "").season()), ElementsAre(14, 1))
      << "a list of fixtures decides";
}

TEST(league, deducts_points_even_below_nothing) {
  league_file league;
  league.round("ABC").round("CBA");
  const json season = league.season({"--deduct", "a=4", "--deduct", "C = 2", "--deduct", "A=3"});
  EXPECT_EQ(sure_order(season), "BAC");
  for (const auto& [place, points, deducted] : {std::tuple(0U, 6, 0), {1U, 5, 7}, {2U, -2, 2}}) {
    EXPECT_EQ(season["teams"][place]["points"], points);
    EXPECT_EQ(season["teams"][place]["expected_points"], points);
    EXPECT_EQ(season["teams"][place]["deducted"], deducted);
  }
  expect_refusal(league.run({"--deduct", "Q=1"}), 2, "--deduct: unknown team \"Q\"");
  for (const char* bad : {"A", "9", "A=-3", "A=1.5"})
    expect_refusal(league.run({"--deduct", bad}), 2, "is not TEAM=N");
}

TEST(league, shows_in_its_table_for_a_spreadsheet_what_was_applied) {
  league_file league("Div");
  const std::string out = league.round("AB", "=D1").beside("out.csv");
  EXPECT_EQ(league
                .run({"--deduct", "A=4", "--rounds", "1", "--tiebreak", "head-to-head", "--division", "=D1",
                      "--out", out})
                .exit_code,
            0);
  EXPECT_EQ(contents_of(out),
            "team,played,points,expected_points,title,top,relegation,place_1,place_2,deducted,group,tiebreak,"
            "rounds,division\n"
            "B,1,0,0,1,1,1,1,0,0,1,head-to-head,1,'=D1\nA,1,-1,-1,0,1,1,0,1,4,1,head-to-head,1,'=D1\n");
}

TEST(league, keeps_each_team_in_its_half_after_a_split) {
  for (const auto& [header, regular, upper, lower] :
       {std::array{"Stage", "Regular", "Championship group", "Relegation group"},
        {"league.round", "Regular Season - 7", "Meisterrunde - 1", "Abstiegsrunde - 1"},
        {"PHASE", "", "Title play-offs", "Play-outs"},
        {"Round", "1st phase", "2nd phase", "2nd phase"},
        {"Note", "", "", ""}}) {
    league_file league(header);
    league.round("ABCDEFGH", regular).round("HGFE", lower).round("DCBA", upper);
    const json season = league.season();
    EXPECT_EQ(sure_order(season), "ABCDEFGH") << upper;
    EXPECT_THAT(played_and_to_come(season), ElementsAre(40, 0)) << upper;
    EXPECT_THAT((std::array<int, 2>{season["teams"][3]["group"], season["teams"][4]["group"]}),
                ElementsAre(1, 2));
    EXPECT_GT(season["teams"][4]["expected_points"], season["teams"][3]["expected_points"]);
  }
}

TEST(league, completes_each_half_of_a_split_that_is_under_way) {
  league_file league("Stage");
  league.round("ABCDEFGH", "Regular").play("BA", "Top 4");
  expect_refusal(league.run(), 1, R"(the rows of "Top 4" do not show every team's group)");
  EXPECT_THAT(played_and_to_come(league.season({"--columns", "stage="})), ElementsAre(29, 27));

  const json season = league.play("DC", "Top 4").play("FE HG", "Bottom 4").season();
  EXPECT_THAT(played_and_to_come(season), ElementsAre(32, 8));
  for (const json& team : season["teams"])
    EXPECT_EQ(team["top"], team["name"] <= "D" ? 1 : 0) << team["name"];
  EXPECT_THAT(played_and_to_come(league.season({"--rounds", "3"})), ElementsAre(32, 20));

  const json before = league.season({"--as-of", "2021-01-05"});
  EXPECT_EQ(before["teams"].back()["group"], 1) << "the halves were not known then";
}

TEST(league, asks_whether_the_halves_of_a_split_play_their_return_matches) {
  league_file league("Stage");
  league.round("ABCDEFGH", "Regular")
      .round("HGFEDCBA", "Regular")
      .play("AB CD", "Top")
      .play("EF GH", "Bottom");
  expect_refusal(league.run(), 1, "may meet 3 or 4 times in the whole season; give --rounds N");
  EXPECT_THAT(played_and_to_come(league.season({"--rounds", "3"})), ElementsAre(60, 8));
  EXPECT_THAT(played_and_to_come(league.season({"--rounds", "4"})), ElementsAre(60, 20));
}

TEST(league, makes_no_table_of_two_leagues_under_an_unknown_header) {
  league_file league("Liga");
  league.round("ABCDEF", "1").round("UVWXYZ", "2");
  expect_refusal(league.run(), 1, "never meet; give --columns division=NAME");
  EXPECT_THAT(played_and_to_come(league.season({"--columns", "division=Liga", "--division", "2"})),
              ElementsAre(15, 15));
}

TEST(league, leaves_play_offs_out_of_the_table) {
  league_file league("Round");
  league.round("ABCDEF", "1").round("FEDCBA", "Matchday 22");
  league.row('E', 'B', "3-0", "Semi-finals")
      .play("CD", "Semi-finals")
      .row('E', 'C', "3-0", "Final")
      .play("FZ ZF", "Relegation");
  EXPECT_THAT(played_and_to_come(league.season()), ElementsAre(30, 0));
  EXPECT_EQ(sure_order(league.season()), "ABCDEF");
  EXPECT_THAT(league.run().err, HasSubstr("leaves out play-offs"));
  EXPECT_EQ(json_from(league.asked("fit"))["matches"], 35);
}

TEST(league, remarks_on_a_name_that_ends_as_a_like_one_begins) {
  const scratch_folder folder;
  const auto remarks = [&](const std::string& before, const std::string& after,
                           const std::string& more = "") {
    const std::string rows =
        fmt::format("Date,Home,Away,FT\n2020-05-01,{},X,1-0\n2020-08-01,X,{},1-0\n{}", before, after, more);
    return command({"football", "fit", folder.write("a.csv", rows)}).err;
  };
  for (const auto& [before, after] : {std::pair("Elmby", "Elmby FC"),
                                      {"Elmby Town", "Elmby"},
                                      {"Elmby United", "Elmby Utd."},
                                      {"AFC Elmby", "ELMBY F.C."},
                                      {"Man Utd", "Manchester United"},
                                      {"St Elm", "Saint-Elm"}})
    EXPECT_THAT(remarks(before, after),
                HasSubstr(fmt::format("\"{}\" and \"{}\" count as two", before, after)));
  for (const auto& [before, after] :
       {std::pair("Elmby City", "Elmby Rovers"), {"Bury", "Burnley"}, {"Team 1", "Team 12"}})
    EXPECT_EQ(remarks(before, after), "");
  EXPECT_EQ(remarks("Elmby", "Elmby United", "2020-08-08,Elmby,X,0-0"), "") << "both play on";
}

TEST(league, has_a_plot_with_labelled_axes_and_json_with_the_words_of_its_csv) {
  league_file league;
  const std::string plot = league.round("ABC").round("CBA").beside("plot.svg");
  EXPECT_EQ(league.season({"--plot", plot})["teams"][0]["team"], "A");
  EXPECT_THAT(contents_of(plot), AllOf(HasSubstr(">Place<"), HasSubstr(">Team<")));
  const json best = json_from(league.asked("fit"))["teams"][0];
  EXPECT_THAT((std::array{best["name"], best["team"]}), ElementsAre("A", "A"));
}

TEST(league, says_when_devices_and_threads_have_nothing_to_do) {
  league_file league;
  league.round("ABC");
  const auto remarks = [&](const std::string& name, const words& more) {
    return command(league.asked(name, more)).err;
  };
  EXPECT_THAT(remarks("fit", {"--threads", "2", "--devices", "cpu"}),
              AllOf(HasSubstr("--threads has no effect"), Not(HasSubstr("--devices"))));
  EXPECT_THAT(remarks("fit", {"--devices", "opencl:0"}), HasSubstr("--devices has no effect"));
  EXPECT_EQ(remarks("match", {"--all", "--runs", "9", "--threads", "2"}), "");
}

TEST(league, has_no_file_written_over_but_a_commands_own_earlier_output) {
  league_file league;
  league.round("ABCD").round("DCBA");
  const std::string_view results = "date,home,away,home_goals,away_goals\n2020-01-01,A,B,1,0\n";
  const std::vector<words> commands{league.asked("fit"), league.asked("match", {"--all"}),
                                    league.asked("season", {"--runs", "9"}),
                                    league.asked("backtest", {"--from", "2021-01-11"})};
  const std::string out = league.beside("2020.csv", results);
  for (const words& asked : commands)
    expect_refusal(command(asked + words{"--out", out}), 2, "2020.csv: it is not");
  EXPECT_EQ(contents_of(out), results);
  for (const words& asked : commands) {
    const words writing = asked + words{"--out", league.beside("out.csv")};
    EXPECT_THAT((std::array{command(writing).exit_code, command(writing).exit_code}), ElementsAre(0, 0))
        << asked[1];
  }
  const words plotting{"--plot", league.beside("plot.svg")};
  EXPECT_THAT((std::array{league.run(plotting).exit_code, league.run(plotting).exit_code}),
              ElementsAre(0, 0));
  expect_refusal(league.run({"--plot", league.beside("logo.svg", "<svg xmlns='x'/>")}), 2,
                 "logo.svg: it is not");
}

}  // namespace
}  // namespace yoke
