# The football application's part of each of the three libraries.
target_sources(yoke_readers PRIVATE
  reading/cells.cpp
  reading/dates.cpp
  reading/ratings_file.cpp
  reading/read.cpp
  reading/rows.cpp
  reading/team_names.cpp)
target_sources(yoke_computing PRIVATE
  backtest.cpp
  demo_league.cpp
  match/pairings.cpp
  match/replay.cpp
  model/fit.cpp
  model/ratings.cpp
  season/cpu_side.cpp
  season/fixture_list.cpp
  season/gpu_side.cpp
  season/plan.cpp
  season/score_table.cpp
  season/season.cpp
  season/simulate.cpp
  season/stages.cpp)
target_sources(yoke_apps PRIVATE
  commands.cpp
  remarks.cpp
  output/backtest.cpp
  output/match.cpp
  output/ratings.cpp
  output/season.cpp
  output/season_plot.cpp)
if(TARGET yoke::mpi)
  target_sources(yoke_computing PRIVATE season/ranks.cpp)
  target_link_libraries(yoke_computing PRIVATE yoke::mpi)
else()
  target_sources(yoke_computing PRIVATE season/ranks_absent.cpp)
endif()
yoke_embed(yoke_computing season/play_seasons.cl)

pkg_check_modules(lbfgs REQUIRED IMPORTED_TARGET GLOBAL liblbfgs)
target_link_libraries(yoke_computing PRIVATE PkgConfig::lbfgs)
