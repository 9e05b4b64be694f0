// Results files as people save and type them.
#include <ranges>

#include "common/data_error.hpp"
#include "football/reading/read.hpp"
#include "support/helpers.hpp"

namespace yoke::apps::football {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using support::throws_with;

std::vector<match> read(std::string_view text, const reading_options& options = {}) {
  const support::scratch_folder folder;
  return read_results({folder.write("league.csv", text)}, options).matches;
}

// What every spelling below must come to.
std::vector<match> clean() {
  return {{day(2017y / 8 / 5), "Aston", "Bär FC", score{2, 1}},
          {day(2017y / 8 / 13), "Bär FC", "Cove", score{0, 10}},
          {day(2018y / 1 / 2), "Cove", "Aston", std::nullopt}};
}

TEST(reading, takes_any_usual_layout) {
  for (const std::string_view text : {
           "Date,HomeTeam,AwayTeam,FTHG,FTAG\n2017-08-05,Aston,Bär FC,2,1\n2017-08-13,Bär "
           "FC,Cove,0,10\n2018-01-02,Cove,Aston,,\n",
           "\uFEFFdate;home_team;away_team;home_score;away_score\r\n5.8.2017;Aston;Bär FC;2,0;1,0\r\n"
           "13.8.2017;Bär FC;Cove;0,0;10,0\r\n2.1.2018;Cove;Aston;NA;NA",
           "Results, 2017\n\nDATE\tHOME\tSCORE\tAWAY\n\n\t\t\t\n1/2/18\tCove\tv\tAston\n8/5/17\tAston\t2:1 "
           "(1:0)\tBär FC\n"
           "Round 2\n8/13/17\tBär FC\t0 – 10\tCove\n",
           "sep=|\rTeam 1|Team 2|FT|HT|Date\r Aston |Bär\u00A0 FC|2-1|1-0|Sat Aug 5 2017\rbär "
           "fc|Cove|0–10||13-Aug-17 15:00\r"
           "COVE|aston|||2nd January 2018(P)\r",
           "\"Date\",\"Home\nTeam\",\"Away Team\",Result,HG,AG,Note\n20170805,\"Aston\",\"Bär "
           "FC\",H,2,1,\"a, \"\"b\"\"\nc\"\n"
           "Away,Home,Date,Result\nCove,Bär FC,2017/08/13T12:00Z,0-10,\xFF,extra\nAston,Cove,\"Jan 2, "
           "2018\"\n",
       }) {
    EXPECT_EQ(read(text), clean()) << text;
  }
}

TEST(reading, takes_a_name_or_a_header_in_any_unicode_form) {
  EXPECT_EQ(read("Ｄａｔｅ,Home,Away,FT\n2017-08-05,Ａｓｔｏｎ,Ba\u0308r FC,2-1\n"
                 "2017-08-13,Bär FC,Cove,0-10\n2018-01-02,Co\u200Bve\u3000,Aston,\n"),
            clean());
  EXPECT_EQ(read("Date,Home,Away,FT\n2018-01-01,Åre,B,1-0\n2018-01-02,B,åRE,1-0")[1].away, "Åre");
  EXPECT_THAT([] { read("Date,Home,Away,FT\n2018-01-01,A\u030Are,Åre,1-0"); },
              throws_with<data_error>("plays itself"));
}

TEST(reading, takes_other_headers_and_encodings_when_told) {
  const std::string_view text =
      "Tag;Heim;Gast;Ergebnis\n5.8.17;Aston;B\xE4r FC;2:1\n13.8.17;B\xE4r "
      "FC;Cove;0-10\n2.1.18;Cove;Aston;-:-\n";
  reading_options options{.columns = {"date=Tag", "home=heim", "away=Gast", "score=Ergebnis"}};
  EXPECT_THAT([&] { read(text, options); }, throws_with<data_error>("line 2", "not UTF-8", "--encoding"));
  options.encoding = "windows-1252";
  EXPECT_EQ(read(text, options), clean());
  options.encoding = "utf-8";
  EXPECT_THAT([&] { read(text, options); }, throws_with<data_error>("line 2", "not UTF-8"));
  options.encoding = "ascii";
  EXPECT_THAT([&] { read(text, options); }, throws_with<data_error>("line 2", "not ascii"));
  options.encoding = "klingon";
  EXPECT_THAT([&] { read(text, options); }, throws_with<std::invalid_argument>("unknown encoding"));
  EXPECT_THAT([&] { read(text, {.columns = {"day=Tag"}}); }, throws_with<std::invalid_argument>("ROLE=NAME"));
}

TEST(reading, does_not_guess_whether_day_or_month_comes_first) {
  const std::string text = "Date,Home,Away,FT\n01/01/2018,A,B,1-0\n02/01/2018,B,A,1-0\n";
  EXPECT_THAT([&] { read(text); }, throws_with<data_error>("line 3", "02/01/2018", "--date-order"));
  EXPECT_EQ(read(text, {.order = date_order::day_first}).back().date, day(2018y / 1 / 2));
  EXPECT_EQ(read(text, {.order = date_order::month_first}).back().date, day(2018y / 2 / 1));
  EXPECT_THAT([&] { read(text + "13/01/2018,A,C,1-0\n01/14/2018,C,A,1-0\n"); },
              throws_with<data_error>("line 5", "line 4"));
}

TEST(reading, takes_a_short_year_first_only_when_told) {
  const std::string text =
      "Date,Home,Away,FT\n17-08-05,Aston,Bär FC,2-1\n17-08-13,Bär FC,Cove,0-10\n18-Jan-02,Cove,Aston,\n";
  EXPECT_THAT([&] { read(text); }, throws_with<data_error>("year first", "--date-order ymd"));
  EXPECT_EQ(read(text, {.order = date_order::year_first}), clean());
  EXPECT_EQ(read(text, {.order = date_order::day_first}).front().date, day(2002y / 1 / 18));
}

TEST(reading, keeps_seasons_neutral_grounds_and_fixtures_without_a_date) {
  const support::scratch_folder folder;
  const results all = read_results(
      {folder.write("a.csv",
                    "Season,Date,Home,Away,FT,Neutral\n93/94,14/08/93,A,B,1-0,TRUE\n94/95,TBD,A,B,,no\n"),
       folder.write("b.csv", "Season,Date,Home,Away,FT\n93/94,15/08/93,B,A,1-0\n"),
       folder.write("c.csv", "Date,Home,Away,FT\n16/08/93,B,A,1-0\n")},
      {});
  EXPECT_EQ(all.matches, (std::vector<match>{{std::nullopt, "A", "B", std::nullopt, false, 1},
                                             {day(1993y / 8 / 14), "A", "B", score{1, 0}, true, 0},
                                             {day(1993y / 8 / 15), "B", "A", score{1, 0}, false, 0},
                                             {day(1993y / 8 / 16), "B", "A", score{1, 0}, false, 2}}));
}

TEST(reading, names_the_file_line_and_cause_of_a_bad_row) {
  const std::string top = "A title\nDate,Home,Away,HG,AG,Note\n\n2018-01-01,A,B,1,0,\"two\nlines\"\n";
  for (const auto& [row, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"2018-02-30,A,B,1,0", "bad date: \"2018-02-30\""},
           {"43101,A,B,1,0", "bad date"},
           {"11 Aug 19:00,A,B,1,0", "bad date"},
           {"Fri 11 Aug 15.00,A,B,1,0", "bad date"},
           {"12.08. 15h30,A,B,1,0", "bad date"},
           {"Aug 11 10 PM,A,B,1,0", "bad date"},
           {"2018-01-02,A,B,\x96,0", "may need --encoding"},
           {",A,B,1,0", "bad date"},
           {"2018-01-02,A,B,-1,0", "bad score: the home goals are \"-1\""},
           {"2018-01-02,A,B,1,1.5", "bad score: the away goals"},
           {"2018-01-02,A,B,1,", "bad score"},
           {"2018-01-02,A,B,100,0", "from 0 to 99"},
           {"2018-01-02,,B,1,0", "the home team is missing"},
           {"2018-01-02,A,a,1,0", "plays itself"},
           {"2018-01-02,A\x1B[2J,B,1,0", "control character"},
           {"2018-01-02,\"A,B,1,0\n2018-01-03,A,B,1,0", "never closed"}}) {
    const std::string text = top + row + '\n';
    EXPECT_THAT([&] { read(text); }, throws_with<data_error>("league.csv: line 6: ", cause));
  }
  for (const std::string cell : {"2-Apr", "02:01:00", "15:00", "2", "2-1-0"}) {
    EXPECT_THAT([&] { read("Date,Home,Away,Result\n2018-01-01,A,B," + cell); },
                throws_with<data_error>("line 2: bad score", cell));
  }
}

TEST(reading, names_what_is_wrong_with_a_whole_file) {
  EXPECT_THAT([] { read("Title\nDate,Host,Away,FT\n"); },
              throws_with<data_error>("line 2", "Home Team", "--columns home=NAME"));
  EXPECT_THAT([] { read("Date,Home,Away,HG\n"); }, throws_with<data_error>("line 1", "away_goals=NAME"));
  EXPECT_THAT([] { read("Date,Home,Away,Score,Score\n"); },
              throws_with<data_error>("two columns are called \"Score\""));
  EXPECT_THAT([] { read("Date,Home,Away,FT\n"); }, throws_with<data_error>("holds no match"));
  EXPECT_THAT([] { read(""); }, throws_with<data_error>("holds no match"));
  EXPECT_THAT([] { read("PK\3\4\0\0"sv); }, throws_with<data_error>("save as CSV"));
  EXPECT_THAT([] { static_cast<void>(read_results({"absent.csv"}, {})); },
              throws_with<data_error>("absent.csv: No such file"));
  EXPECT_THAT([] { static_cast<void>(read_results({"."}, {})); }, throws_with<data_error>("Is a directory"));
}

TEST(reading, keeps_the_rows_above_a_later_header_with_more_columns) {
  EXPECT_EQ(read("Date,Home,Away,Score\n2017-08-05,Aston,Bär FC,2-1\nDate,HomeTeam,AwayTeam,FTHG,FTAG\n"
                 "2017-08-13,Bär FC,Cove,0,10\n2018-01-02,Cove,Aston,,\n"),
            clean());
}

std::optional<score> score_in(const std::string& cells, const std::string& headers = "Score") {
  return read("Date;Home;Away;" + headers + "\n2018-01-01;A;B;" + cells).at(0).result;
}

TEST(reading, takes_the_score_before_a_shoot_out) {
  for (const char* cell : {"(4) 1–1 (3)", "(10)1-1(9)", "1 (4) - 1 (3)", "1-1 (4-3 pens)", "1-1 [4-3]",
                           "1-1 aet", "1–1 (a.e.t.) (4–3 p)", "4-3 pen. 1-1 a.e.t.", "1-1, 4-3 on Penalties",
                           "1:1 n.V., 4:3 i.E.", "1-1p", "1-1 (A won on penalties)"})
    EXPECT_EQ(score_in(cell), (score{1, 1})) << cell;
  EXPECT_EQ(score_in("1-0 (3-4 pens)"), (score{1, 0})) << "a second leg";
  EXPECT_EQ(score_in("2-1 AET"), (score{2, 1}));
  EXPECT_EQ(score_in("2 (4);(3) 2", "HG;AG"), (score{2, 2}));
  for (const char* cell : {"5-4 pens", "5-4 (PSO)", "5:4 (1:1, 0:0) i.E."})
    EXPECT_THAT([&] { score_in(cell); }, throws_with<data_error>("line 2", "shoot-out")) << cell;
}

TEST(reading, takes_goals_with_an_exponent) {
  EXPECT_EQ(score_in("1E+00;0E+00", "HG;AG"), (score{1, 0}));
  EXPECT_EQ(score_in("1,20E+01;2.000000e+00", "HG;AG"), (score{12, 2}));
  for (const std::string cell : {"1E-01", "1E+02", "inf"})
    EXPECT_THAT([&] { score_in(cell + ";1", "HG;AG"); }, throws_with<data_error>("not a whole number"))
        << cell;
}

TEST(reading, lets_a_status_say_whether_a_match_was_played) {
  for (const std::string header : {"Status", "MATCH STATUS", "game_status", "fixture.status.short",
                                   "Finished", "Game State", "status.type", "Status Description"}) {
    for (const std::string word : {"complete", "FINISHED", "Match Finished", "FT", "Full-time", "AET", "PEN",
                                   "STATUS_FINAL", "FT_PEN", "TRUE", ""})
      EXPECT_EQ(score_in("0;0;" + word, "HG;AG;" + header), (score{0, 0})) << header << ": " << word;
    for (const std::string word : {"incomplete", "Scheduled", "Not Started", "NS", "TBD", "IN_PLAY",
                                   "POSTPONED", "Match Abandoned", "canceled", "false"})
      EXPECT_EQ(score_in("0;0;" + word, "HG;AG;" + header), std::nullopt) << header << ": " << word;
  }
  EXPECT_EQ(score_in("15:00;Fixture", "Score;Status"), std::nullopt);
  EXPECT_EQ(score_in("1-0 (abandoned)"), std::nullopt);
  EXPECT_EQ(score_in(";geplant", "Score;Status"), std::nullopt);
  EXPECT_THAT([] { score_in("0-0;geplant", "Score;Status"); },
              throws_with<data_error>("line 2", "\"geplant\"", "--columns status="));
  EXPECT_THAT([] { score_in(";finished", "Score;Status"); }, throws_with<data_error>("line 2", "no score"));
  EXPECT_EQ(read("Date,Home,Away,FT,Status\n2018-01-01,A,B,2-0,beendet", {.columns = {"status="}})[0].result,
            (score{2, 0}));
}

TEST(reading, takes_no_goalless_draw_that_another_column_denies) {
  for (const std::string word : {"scheduled", "Match Postponed", "Not started"})
    EXPECT_THAT([&] { score_in("0-0;" + word, "Score;State"); },
                throws_with<data_error>("line 2", word, "--columns status=NAME"));
  EXPECT_EQ(score_in("0-0;Victoria;P;no", "Score;State;Pitch;TV"), (score{0, 0}));
  EXPECT_EQ(score_in("2-0;rescheduled", "Score;Notes"), (score{2, 0}));
  const std::string_view text = "Date,Home,Away,FT,State\n2018-01-01,A,B,0-0,scheduled";
  EXPECT_EQ(read(text, {.columns = {"status=State"}})[0].result, std::nullopt);
  EXPECT_EQ(read(text, {.columns = {"status="}})[0].result, (score{0, 0}));
}

TEST(reading, asks_about_goalless_draws_that_alone_have_no_status) {
  const std::string text = "Date,Home,Away,FT,Status\n2018-01-01,A,B,2-1,AET\n2018-01-08,B,A,0-0,\n";
  EXPECT_THAT([&] { read(text); }, throws_with<data_error>("0-0 have no status"));
  EXPECT_EQ(read(text + "2018-01-15,A,C,1-0,")[1].result, (score{0, 0}));
}

TEST(reading, finds_the_season_under_its_usual_headers_and_no_others) {
  const auto seasons_under = [](const std::string& header) {
    return read(header + ",Date,Home,Away,FT\n2021,2021-03-01,A,B,1-0\n2022,2021-09-01,A,B,1-0")
               .back()
               .season +
           1;
  };
  for (const char* header : {"Season_End_Year", "Season Start Year", "SEASON ENDING", "season_id",
                             "Year of season", "Seasons", "league.season", "Start Year"})
    EXPECT_EQ(seasons_under(header), 2) << header;
  for (const char* header : {"Year", "Season Type", "Home Season Points"})
    EXPECT_EQ(seasons_under(header), 1) << header;
}

TEST(reading, names_every_missing_column_at_once) {
  EXPECT_THAT(
      [] { read("Tag,Heim,Gast,Tore Heim,Tore Gast\n2018-01-01,A,B,1,0"); },
      throws_with<data_error>("--columns date=NAME,home=NAME,away=NAME,home_goals=NAME,away_goals=NAME"));
  EXPECT_THAT([] { read("Tag,Home,Gast,FT\n2018-01-01,A,B,1-0", {.columns = {"stage=Runde"}}); },
              throws_with<data_error>("Runde", "--columns date=NAME,away=NAME,stage=NAME"));
}

TEST(reading, gives_a_chosen_column_no_second_role) {
  EXPECT_EQ(read("Status,Home,Away,FT\n2018-01-01,A,B,1-0", {.columns = {"date=Status"}})[0].result,
            (score{1, 0}));
}

TEST(reading, does_not_mix_two_bookmakers_odds) {
  EXPECT_THAT([] { read("", {.columns = {"home_odds=PSH"}}); },
              throws_with<std::invalid_argument>("name all of"));
}

}  // namespace
}  // namespace yoke::apps::football
