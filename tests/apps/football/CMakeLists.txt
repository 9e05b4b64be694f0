target_sources(yoke_app_tests PRIVATE
  fit_test.cpp
  football_command_test.cpp
  forecast_test.cpp
  head_to_head_test.cpp
  league_command_test.cpp
  published_football_test.cpp
  reading_test.cpp
  season_test.cpp)
