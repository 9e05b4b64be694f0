// Forecasts, tables and files from the football commands, as a user runs them.
#include <numbers>

#include "support/command.hpp"

namespace yoke {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using namespace support;

// Two groups of three, and a team that has yet to play.
constexpr std::string_view two_groups =
    "Date,Home,Away,FT\n2020-01-04,Man United,Bär FC,2-1\n2020-01-11,Bär "
    "FC,=Cove<b>,1-1\n2020-01-18,=Cove<b>,Man United,0-3\n"
    "2020-01-04,X,Y,1-0\n2020-01-11,Y,Z,0-0\n2020-02-01,Promoted,Man United,\n";

class football_command : public ::testing::Test {
 protected:
  [[nodiscard]] words on_league(const std::string& name, const words& more) const {
    return words{"football", name, file("league.csv", two_groups)} + more;
  }
  [[nodiscard]] std::string file(const std::string& name, std::string_view text = "") const {
    return folder_.write(name, text);
  }

 private:
  scratch_folder folder_;
};

TEST_F(football_command, forecasts_one_match_exactly_and_by_simulation) {
  const words asked = on_league("match", {"--home", " man  UNITED", "--away", "Bär FC", "--runs", "1e5"});
  const json all = json_from(asked);
  const json& match = all["matches"][0];
  EXPECT_EQ(match["home"], "Man United");
  EXPECT_NEAR(match["home_win"].get<double>() * match["home_odds"].get<double>(), 1, 1e-12);
  EXPECT_NEAR(match["over_2_5"].get<double>() + match["under_2_5"].get<double>(), 1, 1e-12);
  for (const char* field : {"home_win", "draw", "away_win"})
    EXPECT_NEAR(match["simulated"][field], match[field], 0.02) << field;
  for (const std::string field : {"home_goals", "away_goals"})
    EXPECT_NEAR(match["simulated"][field], match["expected_" + field], 0.02) << field;
  EXPECT_EQ(all["devices"][0]["share"], 1);
  EXPECT_THAT(command(asked).out,
              AllOf(HasSubstr("Fair odds"), HasSubstr("Both teams score"), HasSubstr("Average score")));
}

TEST_F(football_command, gives_the_nearest_names_for_an_unknown_team) {
  const words at_home{"football", "match", "--demo", "--home", "Amberford"};
  expect_refusal(command(at_home + words{"--away", "Otterby Utd"}), 1, "names are \"Otterby United\"");
  expect_refusal(command(at_home + words{"--away", "vale"}), 1, "names are \"Juniper Vale\"");
  expect_refusal(command(at_home + words{"--away", "amberford"}), 1, "plays itself");
  expect_refusal(command(at_home), 2, "--away");
  expect_refusal(command({"football", "match", "--demo", "--fixtures",
                          file("f.csv", "Home,Away\nLarkspur,Mossbridge\n\nGulhaven,Larkspur")}),
                 1, R"(f.csv: line 4: unknown team "Gulhaven"; the nearest names are "Gullhaven")");
}

TEST_F(football_command, reads_fixtures_as_people_save_them_and_as_it_writes_them) {
  const std::string out = file("out.csv");
  const auto forecast = [&](std::string_view text) {
    return json_from(on_league("match", {"--fixtures", file("f.csv", text), "--out", out}))["matches"];
  };
  const json clean = forecast("Home,Away,Neutral\n=Cove<b>,Bär FC,no\nX,Z,yes");
  EXPECT_EQ(clean[1]["neutral"], true);
  EXPECT_EQ(forecast("Next week\n\nDATE;AWAY TEAM;Result;HOME TEAM;Neutral\n1/2/20; bär "
                     "fc;2-Apr;=COVE<b>\nSunday\n;;;\n;z;;x;TRUE\n"),
            clean);
  EXPECT_EQ(forecast(contents_of(out)), clean);
}

TEST_F(football_command, compares_no_teams_from_groups_that_never_meet) {
  for (const words& asked :
       {on_league("fit", {}), on_league("match", {"--all"}), on_league("backtest", {"--from", "2020-01-13"})})
    EXPECT_THAT(command(asked).err, HasSubstr("2 groups that never meet")) << asked[1];
  const std::string ratings = file("r.json", json_from(on_league("fit", {})).dump());
  expect_refusal(command({"football", "match", "--ratings", ratings, "--home", "X", "--away", "Bär FC"}), 1,
                 "never meet");
  EXPECT_EQ(command(on_league("match", {"--home", "X", "--away", "Bär FC"})).exit_code, 1);
  EXPECT_EQ(json_from({"football", "match", "--ratings", ratings, "--all"})["matches"].size(), 12);
}

TEST_F(football_command, gives_proper_chances_for_a_promoted_team_and_after_three_rounds) {
  const words promoted = on_league("match", {"--home", "Promoted", "--away", "Man United"});
  EXPECT_THAT(command(promoted).err, HasSubstr("Promoted has no result yet"));
  for (const words& asked : {promoted, {"football", "match", "--demo", "--as-of", "2025-09-01", "--all"}}) {
    const json all = json_from(asked);
    for (const json& match : all["matches"]) {
      const std::array<double, 3> chances{match["home_win"], match["draw"], match["away_win"]};
      EXPECT_GT(std::ranges::min(chances), 0.001);
      EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-9);
    }
  }
}

TEST_F(football_command, takes_ratings_edited_or_not) {
  json ratings = json_from({"football", "fit", "--demo"});
  const words pair{"football", "match", "--home", ratings["teams"][0]["name"], "--away", "Larkspur"};
  const auto from = [&](const std::string& text) { return pair + words{"--ratings", file("r.json", text)}; };
  const json fitted = json_from(pair + words{"--demo"});
  EXPECT_EQ(json_from(from(ratings.dump())), fitted);
  json& attack = ratings["teams"][0]["attack"];
  attack = attack.get<double>() + std::numbers::ln2;
  EXPECT_NEAR(json_from(from(ratings.dump()))["matches"][0]["expected_home_goals"],
              2 * fitted["matches"][0]["expected_home_goals"].get<double>(), 1e-9);

  expect_refusal(command(from(ratings.dump()) + words{"--shrink", "2"}), 2, "excludes");
  expect_refusal(command(from("{\n\"rho\": 0,5}")), 1, "line 2");
  expect_refusal(command(from("[]")), 1, "needs \"intercept\"");
  attack = 50;
  expect_refusal(command(from(ratings.dump())), 1, "too many");
  attack = "0.5";
  expect_refusal(command(from(ratings.dump())), 1, "needs \"attack\"");
  attack = 0;
  ratings["teams"].push_back({{"name", "LARKSPUR"}, {"attack", 0}, {"defence", 0}});
  expect_refusal(command(from(ratings.dump())), 1, "twice");
}

TEST_F(football_command, scores_the_bookmaker_only_where_there_are_odds) {
  const std::string rows =
      "Date;Home;Away;FT;B365H;B365D;B365A;B365CH;B365CD;B365CA\n2020-01-04;A;B;1-0\n"
      "2020-01-11;A;B;1-0;1,8;3,6;3,6;9;9;9\n2020-01-12;B;A;0-0;2;;;3;3;3\n2020-01-13;B;A;0-1;0;0;0\n";
  const auto backtest = [&](const std::string& more) {
    return words{"football", "backtest", file("a.csv", rows + more), "--from", "2020-01-05"};
  };
  const json scores = json_from(backtest(""));
  EXPECT_EQ(scores["matches"], 3);
  EXPECT_EQ(scores["odds_matches"], 2);
  EXPECT_NEAR(scores["bookmaker_rps"], ((0.25 + 0.0625) / 2 + 1.0 / 9) / 2, 1e-12);
  EXPECT_THAT(command(backtest("")).out, HasSubstr("where there are odds"));
  EXPECT_EQ(json_from(backtest("") + words{"--to", "2020-01-11"})["matches"], 1);
  EXPECT_EQ(json_from({"football", "backtest", "--demo", "--from", "2025-12-01"})["bookmaker_rps"], nullptr);

  const words damaged = backtest("2020-01-14;A;B;1-1;01. Mai;3;3\n");
  expect_refusal(command(damaged), 1, "line 6: bad odds");
  EXPECT_EQ(json_from({"football", "fit", damaged[2]})["matches"], 5) << "only a backtest uses the odds";
}

TEST_F(football_command, counts_the_places_that_it_is_asked_for) {
  const words season{"football", "season", "--demo", "--runs", "1000"};
  const json team = json_from(season + words{"--top", "9", "--relegate", "8"})["teams"][10];
  const std::vector<double> places = team["positions"];
  EXPECT_EQ(team["top"], std::reduce(places.begin(), places.begin() + 9) / 1000);
  EXPECT_EQ(team["relegation"], std::reduce(places.end() - 8, places.end()) / 1000);
  EXPECT_THAT(command(season + words{"--top", "6", "--relegate", "0"}).out, HasSubstr("Top 6\n"));
  expect_refusal(command(season + words{"--top", "21"}), 2, "has 20 teams");
}

TEST_F(football_command, remarks_on_a_season_in_two_files_and_on_a_team_in_two_spellings) {
  const std::string played = file("played.csv", "Date,Home,Away,FT\n2020-01-04,Köln,St. Pauli,2-1\n");
  const std::string to_come = file("to_come.csv", "Date,Home,Away,FT\n2020-01-11,St. Pauli,Köln,\n");
  EXPECT_THAT(command({"football", "season", played, to_come, "--runs", "9"}).err,
              HasSubstr("played.csv counts as an earlier season"));
  const std::string others = file("others.csv", "Date,Home,Away,FT\n2020-01-11,St Pauli,Koln,1-1\n");
  EXPECT_THAT(command({"football", "fit", played, others}).err,
              AllOf(HasSubstr("\"St. Pauli\" and \"St Pauli\" count as two"), HasSubstr("\"Köln\" and")));
}

TEST_F(football_command, takes_ratings_in_utf8_beside_fixtures_in_another_encoding) {
  const std::string ratings = file("ratings.json", json_from(on_league("fit", {})).dump());
  const std::string fixtures = file("next.csv", "Home,Away\nB\xE4r FC,Man United\n");
  EXPECT_EQ(json_from({"football", "match", "--ratings", ratings, "--fixtures", fixtures, "--encoding",
                       "latin1"})["matches"][0]["home"],
            "Bär FC");
}

TEST_F(football_command, keeps_an_outputs_permissions_and_what_standard_output_holds) {
  namespace fs = std::filesystem;
  const std::string out = file("out.csv");
  fs::permissions(out, fs::perms::owner_all);
  EXPECT_EQ(command(on_league("fit", {"--out", out})).exit_code, 0);
  EXPECT_EQ(fs::status(out).permissions(), fs::perms::owner_all);
  EXPECT_EQ(command(on_league("fit", {"--out", "/dev/stdout"})).out,
            contents_of(out) + command(on_league("fit", {})).out);
  for (const char* flag : {"--plot", "--report", "--trace", "--out"})
    expect_refusal(command(on_league("season", {flag, file("league.xlsx")})), 2, "is not a name for a .");
}

TEST_F(football_command, keeps_names_as_text_in_every_file_that_it_writes) {
  const std::string plot = file("plot.svg");
  for (const words& asked : {on_league("fit", {}), on_league("match", {"--all", "--runs", "5"}),
                             on_league("season", {"--runs", "9", "--plot", plot}),
                             on_league("backtest", {"--from", "2020-01-06"})}) {
    const std::string out = file("out.csv");
    EXPECT_EQ(command(asked + words{"--out", out}).exit_code, 0);
    const std::string csv = contents_of(out);
    EXPECT_THAT(csv, AllOf(::testing::StartsWith("\uFEFF"), HasSubstr("'=Cove<b>,"),
                           ::testing::Not(::testing::ContainsRegex("[,\n]="))))
        << asked[1];
    const std::string header = csv.substr(0, csv.find('\n'));
    EXPECT_EQ(std::ranges::count(csv, ','), std::ranges::count(header, ',') * std::ranges::count(csv, '\n'));
    expect_refusal(command(asked + words{"--out", asked[2]}), 2, "is an input");
  }
  EXPECT_THAT(contents_of(plot), AllOf(HasSubstr("=Cove&#60;b&#62;"), ::testing::Not(HasSubstr("<b>"))));
}

}  // namespace
}  // namespace yoke
