# Yoke: five floors, each a target that sees only the floors below it.
cmake_minimum_required(VERSION 3.22)
project(yoke VERSION 0.1.0 DESCRIPTION "CPU cores and GPUs on one job" LANGUAGES CXX)

option(YOKE_WITH_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(YOKE_WITH_OPENCL "Build the OpenCL back end if the ICD loader is found" ON)
option(YOKE_BUILD_APPS "Build the yoke command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_WARNINGS_AS_ERRORS "Make the compiler's warnings errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
include(cmake/embed.cmake)

find_package(Threads REQUIRED)
find_package(TBB 2021.5 REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(core)
add_subdirectory(profiler)
add_subdirectory(scheduler)
add_subdirectory(skeletons)
add_library(yoke::yoke ALIAS yoke_skeletons)

if(YOKE_BUILD_APPS OR YOKE_BUILD_TESTS)
  add_subdirectory(apps)
endif()
if(YOKE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
