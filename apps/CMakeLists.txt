# Programs, on the public API alone. The libraries hold all but `main`, so tests and benchmarks share their code.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET spng zlib libjpeg libexif lcms2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_library(YOKE_CSV_LIBRARY csv REQUIRED)

# The readers of users' files are a library of their own, which the fuzzers build with their instrumentation.
file(GLOB readers CONFIGURE_DEPENDS aco/reading/*.cpp common/*.cpp)
add_library(yoke_readers STATIC ${readers} aco/problem.cpp flow/npy.cpp flow/text.cpp)
target_include_directories(yoke_readers PUBLIC .)
target_link_libraries(yoke_readers PUBLIC yoke::yoke fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc ${YOKE_CSV_LIBRARY})
yoke_strict(yoke_readers)

# What the applications compute.
file(GLOB computing CONFIGURE_DEPENDS aco/colony/*.cpp image/files/*.cpp image/filters/*.cpp)
add_library(yoke_computing STATIC ${computing} image/colour.cpp image/picture.cpp)
target_link_libraries(yoke_computing PUBLIC yoke_readers PRIVATE PkgConfig::codecs)
yoke_embed(yoke_computing aco/colony/ants.cl)
target_compile_options(yoke_computing PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math)
yoke_strict(yoke_computing)

# The commands, and the text that they write.
file(GLOB commands CONFIGURE_DEPENDS aco/output/*.cpp aco/command.cpp flow/commands.cpp image/command.cpp)
add_library(yoke_apps STATIC ${commands} image/tasks.cpp machine.cpp models.cpp)
target_link_libraries(yoke_apps PUBLIC yoke_computing PRIVATE nlohmann_json::nlohmann_json)
yoke_strict(yoke_apps LIGHT)

file(GLOB arguments CONFIGURE_DEPENDS cli/*.cpp)
add_executable(yoke_command main.cpp ${arguments})
yoke_embed(yoke_command cli/completion.bash cli/completion.fish cli/completion.zsh)
set_target_properties(yoke_command PROPERTIES OUTPUT_NAME yoke)
target_link_libraries(yoke_command PRIVATE yoke_apps CLI11::CLI11)
target_compile_definitions(yoke_command PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
yoke_strict(yoke_command LIGHT)

add_subdirectory(cc)
add_subdirectory(football)
add_subdirectory(examples)
