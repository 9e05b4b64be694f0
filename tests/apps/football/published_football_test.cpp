// The football commands on publishers' files, against answers that were worked out elsewhere.
#include <array>
#include <map>

#include "support/command.hpp"
#include "support/published.hpp"

namespace yoke {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using namespace support;

class published_data : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(file("E0_1718")))
      GTEST_SKIP() << "no published results at " << file("E0_1718");
  }

  static std::string file(const std::string& name) { return published_file("football/" + name + ".csv"); }
};

TEST_F(published_data, gives_the_known_fits_and_chances) {
  struct known {
    std::string name, model, decay;
    double log_likelihood, home_advantage, rho;
    std::array<double, 3> arsenal_at_home;
  };
  for (const known& fit :
       {known{"E0_1718", "poisson", "0", -1052.337682, 0.288828, 0, {.718509, .167030, .114460}},
        known{"E0_1718", "dixon-coles", "0", -1050.800745, 0.294446, -0.128521, {.709557, .186074, .104369}},
        known{"E0_1718",
              "dixon-coles",
              "0.0018",
              -832.659892,
              0.303188,
              -0.131839,
              {.714057, .183444, .102499}},
        known{"E0_1112", "poisson", "0", -1088.991045, 0.268009, 0, {.619712, .203569, .176719}},
        known{
            "E0_1112", "dixon-coles", "0", -1087.359260, 0.272821, -0.133649, {.611679, .226779, .161542}}}) {
    const words model{file(fit.name), "--model", fit.model, "--decay", fit.decay, "--shrink", "0"};
    const std::string away = fit.name == "E0_1718" ? "Southampton" : "Fulham";
    const json match =
        json_from(words{"football", "match", "--home", "Arsenal", "--away", away} + model)["matches"][0];
    EXPECT_THAT((std::array<double, 3>{match["home_win"], match["draw"], match["away_win"]}),
                ::testing::Pointwise(::testing::DoubleNear(1e-5), fit.arsenal_at_home));

    const json found = json_from(words{"football", "fit"} + model);
    EXPECT_NEAR(found["log_likelihood"], fit.log_likelihood, 1e-5);
    EXPECT_NEAR(found["home_advantage"], fit.home_advantage, 1e-5);
    EXPECT_NEAR(found["rho"], fit.rho, 1e-5);
    EXPECT_EQ(found["matches"], 380);
    EXPECT_EQ(found["teams"].size(), 20);
  }
}

TEST_F(published_data, gives_the_known_season_table) {
  const json season =
      json_from({"football", "season", file("E0_1415"), file("E0_1516"), file("E0_1617"), file("E0_1718"),
                 file("E0_1819"), "--as-of", "2018-01-01", "--shrink", "0", "--runs", "1e7"});
  EXPECT_EQ(season["played"], 209);
  const std::map<std::string, std::array<double, 4>> known{{"Man City", {95.7477, 0.9926, 1, 0}},
                                                           {"Tottenham", {73.7296, 0.0005, 0.5986, 0}},
                                                           {"Liverpool", {72.9499, 0.0003, 0.5312, 0}},
                                                           {"Newcastle", {34.9976, 0, 0, 0.4510}},
                                                           {"Swansea", {32.3117, 0, 0, 0.6901}}};
  for (const auto& [name, expected] : known) {
    const std::string& wanted = name;
    const json team =
        *std::ranges::find_if(season["teams"], [&](const json& each) { return each["name"] == wanted; });
    const std::vector<double> places = team["positions"];
    EXPECT_NEAR(team["expected_points"], expected[0], 0.01) << name;
    EXPECT_NEAR(places[0] / 1e7, expected[1], 0.004) << name;
    EXPECT_NEAR(std::reduce(places.begin(), places.begin() + 4) / 1e7, expected[2], 0.004) << name;
    EXPECT_NEAR(std::reduce(places.end() - 3, places.end()) / 1e7, expected[3], 0.004) << name;
  }
}

TEST_F(published_data, gives_the_known_backtests) {
  for (const auto& [from, to, model, bookmaker] : {std::tuple{"2017-08-01", "2018-07-31", 0.19085, 0.18619},
                                                   {"2018-08-01", "2019-07-31", 0.18679, 0.18568}}) {
    const json scores = json_from({"football", "backtest", file("E0_1415"), file("E0_1516"), file("E0_1617"),
                                   file("E0_1718"), file("E0_1819"), "--from", from, "--to", to});
    EXPECT_EQ(scores["matches"], 380);
    EXPECT_EQ(scores["odds_matches"], 380);
    EXPECT_NEAR(scores["rps"], model, 1e-5);
    EXPECT_NEAR(scores["bookmaker_rps"], bookmaker, 1e-5);
  }
}

TEST_F(published_data, reads_in_each_publishers_layout) {
  for (const auto& [name, matches] : std::map<std::string, int>{{"E0_9394", 462},
                                                                {"G1_0304", 240},
                                                                {"CHN_new_layout", 2928},
                                                                {"footballcsv_eng1_2021", 380},
                                                                {"fixturedownload_epl_2526", 272},
                                                                {"international_results", 49'520}}) {
    EXPECT_EQ(json_from({"football", "fit", file(name)})["matches"], matches) << name;
  }
  EXPECT_EQ(json_from({"football", "fit", file("EC_2021_partial"), "--encoding", "windows-1252"})["matches"],
            173);
  EXPECT_THAT(command({"football", "fit", file("fixturedownload_epl_2526_excel_damaged")}).err,
              HasSubstr("line 2: bad score"));
  EXPECT_LT(json_from({"football", "fit", file("international_results"), "--shrink", "0.01"})["rho"], 0);
  EXPECT_THAT(command({"football", "season", file("international_results")}).err, HasSubstr("18 months"));
}

}  // namespace
}  // namespace yoke
