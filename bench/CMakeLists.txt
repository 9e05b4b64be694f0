# Speed and memory, each against its peer and its target. docs/performance.md has the method.
find_package(benchmark REQUIRED)

add_executable(yoke_bench
  main.cpp
  plain_season.cpp
  season_process.cpp
  season_rate.cpp
  targets.cpp)
target_link_libraries(yoke_bench PRIVATE yoke_apps yoke_process benchmark::benchmark)
add_dependencies(yoke_bench yoke_command)
yoke_strict(yoke_bench)
