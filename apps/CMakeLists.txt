# Programs, on the public API alone. The libraries hold all but `main`, so tests and benchmarks share their code.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lbfgs REQUIRED IMPORTED_TARGET liblbfgs)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET spng zlib libjpeg libexif)
find_library(YOKE_CSV_LIBRARY csv REQUIRED)

# The readers of users' files are a library of their own, which the fuzzers build with their instrumentation.
add_library(yoke_readers STATIC
  aco/problem.cpp
  aco/reading/amounts.cpp
  aco/reading/benchmark_file.cpp
  aco/reading/job_table.cpp
  aco/reading/known_costs.cpp
  aco/reading/read.cpp
  aco/reading/whole_units.cpp
  common/headers.cpp
  common/input_file.cpp
  common/table.cpp
  common/text.cpp
  common/spreadsheet.cpp
  flow/npy.cpp
  flow/text.cpp
  football/reading/cells.cpp
  football/reading/columns.cpp
  football/reading/dates.cpp
  football/reading/fixtures.cpp
  football/reading/ratings_file.cpp
  football/reading/read.cpp
  football/reading/team_names.cpp)
target_include_directories(yoke_readers PUBLIC .)
target_link_libraries(yoke_readers PUBLIC yoke::yoke fmt::fmt PRIVATE nlohmann_json::nlohmann_json ${YOKE_CSV_LIBRARY})
yoke_strict(yoke_readers)

# What the applications compute.
add_library(yoke_computing STATIC
  aco/colony/briefing.cpp
  aco/colony/colony.cpp
  aco/colony/cpu_side.cpp
  aco/colony/gpu_side.cpp
  aco/colony/pheromone.cpp
  aco/colony/rules_of_thumb.cpp
  football/backtest.cpp
  football/demo_league.cpp
  football/match/pairings.cpp
  football/match/replay.cpp
  football/model/chances.cpp
  football/model/fit.cpp
  football/model/ratings.cpp
  football/season/cpu_side.cpp
  football/season/gpu_side.cpp
  football/season/plan.cpp
  football/season/score_table.cpp
  football/season/season.cpp
  football/season/simulate.cpp
  image/picture.cpp
  image/tasks.cpp
  image/files/image_file.cpp
  image/files/jpeg.cpp
  image/files/orientation.cpp
  image/files/png.cpp
  image/filters/blur.cpp
  image/filters/merge.cpp
  image/filters/sobel.cpp)
target_link_libraries(yoke_computing PUBLIC yoke_readers PRIVATE PkgConfig::lbfgs PkgConfig::codecs)
yoke_embed(yoke_computing aco/colony/ants.cl football/season/play_seasons.cl)
if(TARGET yoke::mpi)
  target_sources(yoke_computing PRIVATE football/season/ranks.cpp)
  target_link_libraries(yoke_computing PRIVATE yoke::mpi)
else()
  target_sources(yoke_computing PRIVATE football/season/ranks_absent.cpp)
endif()
target_compile_options(yoke_computing PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math)
yoke_strict(yoke_computing)

# The commands, and the text that they write.
add_library(yoke_apps STATIC
  aco/command.cpp
  aco/output/data.cpp
  aco/output/plot.cpp
  aco/output/text.cpp
  common/interrupt.cpp
  common/progress.cpp
  common/svg.cpp
  common/text_table.cpp
  common/usage.cpp
  devices.cpp
  doctor.cpp
  flow/commands.cpp
  models.cpp
  football/commands.cpp
  football/remarks.cpp
  football/output/backtest.cpp
  football/output/match.cpp
  football/output/ratings.cpp
  football/output/season.cpp
  football/output/season_plot.cpp
  image/command.cpp)
target_link_libraries(yoke_apps PUBLIC yoke_computing PRIVATE nlohmann_json::nlohmann_json)
yoke_strict(yoke_apps LIGHT)

add_executable(yoke_command main.cpp
  cli/aco.cpp cli/completion.cpp cli/flow.cpp cli/football.cpp cli/image.cpp cli/machine.cpp cli/options.cpp
  cli/running.cpp)
yoke_embed(yoke_command cli/completion.bash cli/completion.fish cli/completion.zsh)
set_target_properties(yoke_command PROPERTIES OUTPUT_NAME yoke)
target_link_libraries(yoke_command PRIVATE yoke_apps CLI11::CLI11)
target_compile_definitions(yoke_command PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
yoke_strict(yoke_command LIGHT)

add_custom_target(yoke_examples)
foreach(name ad_views black_scholes breadth_first brusselator conjugate_gradients dot_product flow_models gaussian_blur
    image_pipeline k_means mandelbrot matrix_product nas_cg nas_is nas_mg nbody pearson pi prefix_sums sensor_stream
    simpson sobel tpch video_frames wave word_frequencies)
  add_executable(yoke_example_${name} examples/${name}.cpp)
  target_link_libraries(yoke_example_${name} PRIVATE yoke::yoke)
  set_target_properties(yoke_example_${name} PROPERTIES YOKE_AS_A_USER ON)
  yoke_strict(yoke_example_${name})
  add_dependencies(yoke_examples yoke_example_${name})
endforeach()

yoke_embed(yoke_example_flow_models examples/matrix_product.xml examples/recursive_filter.xml)

if(TARGET yoke::mpi)
  add_executable(yoke_example_primes examples/primes.cpp)
  target_link_libraries(yoke_example_primes PRIVATE yoke::mpi)
  yoke_strict(yoke_example_primes)
  add_dependencies(yoke_examples yoke_example_primes)
endif()

if(YOKE_WITH_NVCC)
  foreach(name own_cuda with_thrust)
    add_executable(yoke_example_${name} examples/${name}.cu)
    target_link_libraries(yoke_example_${name} PRIVATE yoke::yoke)
    add_dependencies(yoke_examples yoke_example_${name})
  endforeach()
endif()
