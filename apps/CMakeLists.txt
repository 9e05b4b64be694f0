# Programs, on the public API alone. The libraries hold all but `main`, so tests and benchmarks share their code.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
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
  flow/text.cpp)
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
  image/picture.cpp
  image/tasks.cpp
  image/files/image_file.cpp
  image/files/jpeg.cpp
  image/files/orientation.cpp
  image/files/png.cpp
  image/filters/blur.cpp
  image/filters/merge.cpp
  image/filters/sobel.cpp)
target_link_libraries(yoke_computing PUBLIC yoke_readers PRIVATE PkgConfig::codecs)
yoke_embed(yoke_computing aco/colony/ants.cl)
target_compile_options(yoke_computing PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math)
yoke_strict(yoke_computing)

# The commands, and the text that they write.
add_library(yoke_apps STATIC
  aco/command.cpp
  aco/output/data.cpp
  aco/output/plot.cpp
  aco/output/text.cpp
  common/interrupt.cpp
  common/output_file.cpp
  common/progress.cpp
  common/svg.cpp
  common/text_table.cpp
  common/usage.cpp
  devices.cpp
  doctor.cpp
  flow/commands.cpp
  models.cpp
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

add_subdirectory(football)
add_subdirectory(examples)
