// Files as earlier releases wrote them, byte for byte, with the results that those releases gave.
#include <yoke/yoke.hpp>

#include "support/command.hpp"
#include "support/devices.hpp"

namespace yoke {
namespace {

constexpr std::string_view model_of_0_1_0 =
#include "model-0.1.0.xml.inc"
    ;

constexpr std::string_view fit_of_0_1_0 =
#include "fit-0.1.0.json.inc"
    ;

constexpr std::string_view fit_of_0_2_0 =
#include "fit-0.2.0.json.inc"
    ;

TEST(stored_files, hold_a_flow_model_that_opens_whole_and_runs) {
  const support::scratch_folder folder;
  const std::string file = folder.write("model.xml", model_of_0_1_0);
  const flow_model model = flow_model::load(file);
  const flow_description& read = model.description();
  ASSERT_EQ(read.programs.size(), 2);
  EXPECT_EQ(read.programs[0], (flow_program{"void main()\n{ gl_FragColor = vec4(1); }", "main",
                                            "SHADERLANG_GLSL", "RUNTIME_OPENGL", "1.2"}));
  model.save(folder.path() / "again.xml");
  EXPECT_EQ(support::contents_of(folder.path() / "again.xml"), model_of_0_1_0);

  YOKE_NEEDS_POCL();
  const on scope(support::cpu_through_opencl().value());
  EXPECT_THAT(model(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8}),
              ::testing::ElementsAre(0.5F, 4, -9, 16, 0.1F, 0.1F, 0.1F, 0.1F));
}

void expect_forecast(std::string_view fit, double home_win, double draw, double away_goals) {
  const support::scratch_folder folder;
  const std::string file = folder.write("fit.json", fit);
  const auto against = [&](const std::string& away) {
    return support::words{"football", "match", "--ratings", file, "--home", "Köln & Co", "--away", away};
  };
  const nlohmann::json match = support::json_from(against("Aston"))["matches"][0];
  EXPECT_NEAR(match["home_win"], home_win, 1e-12);
  EXPECT_NEAR(match["draw"], draw, 1e-12);
  EXPECT_NEAR(match["expected_away_goals"], away_goals, 1e-12);
  support::expect_refusal(support::command(against("Reef")), 1, "group");
}

TEST(stored_files, hold_football_fits_that_give_the_same_forecasts) {
  expect_forecast(fit_of_0_1_0, 0.20877154649935692, 0.29764206151090844, 1.503423789047206);
  // NOLINTNEXTLINE(modernize-use-std-numbers): the draw is near 1/pi by chance
  expect_forecast(fit_of_0_2_0, 0.14910949267733092, 0.31914972908522343, 1.965673262553812);
}

}  // namespace
}  // namespace yoke
