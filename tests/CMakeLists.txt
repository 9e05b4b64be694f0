# The tests mirror the floors. They are one program, so that it can be carried to a machine with a GPU.
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(YOKE_RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(image_checks REQUIRED IMPORTED_TARGET stb zlib)
include(GoogleTest)

set(YOKE_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Published data with known answers. The tests that read it skip where it is absent")

configure_file(.clang-tidy .clang-tidy COPYONLY) # for the lint preset, whose joined sources lie in the build folder

add_library(yoke_support STATIC support/process.cpp support/published.cpp)
target_compile_definitions(yoke_support PRIVATE YOKE_DATA_DIR="${YOKE_DATA_DIR}")
target_include_directories(yoke_support PUBLIC .)
target_compile_features(yoke_support PUBLIC cxx_std_20)
yoke_strict(yoke_support)

include(manual/blocks.cmake)
add_subdirectory(adoption)
add_subdirectory(fuzz)

add_library(yoke_simulator STATIC
  scheduler/simulator/baselines.cpp
  scheduler/simulator/hardware.cpp
  scheduler/simulator/run_planner.cpp
  scheduler/simulator/scenario.cpp)
target_include_directories(yoke_simulator PRIVATE . ${PROJECT_SOURCE_DIR}/skeletons/src)
target_link_libraries(yoke_simulator PUBLIC yoke::yoke)
yoke_strict(yoke_simulator)

add_executable(yoke_tests
  core/cache_test.cpp
  core/container_test.cpp
  core/file_test.cpp
  core/kernel_test.cpp
  core/memory_pool_test.cpp
  core/placement_test.cpp
  core/portable_test.cpp
  profiler/models_test.cpp
  profiler/profiler_test.cpp
  profiler/recording_test.cpp
  scheduler/divide_test.cpp
  scheduler/pass_policy_test.cpp
  scheduler/planner_test.cpp
  scheduler/simulation_test.cpp
  skeletons/automatic_test.cpp
  skeletons/data_faults_test.cpp
  skeletons/data_properties_test.cpp
  skeletons/data_test.cpp
  skeletons/device_faults_test.cpp
  skeletons/flow_model_file_test.cpp
  skeletons/flow_model_test.cpp
  skeletons/hyb_cluster_test.cpp
  skeletons/hyb_farm_test.cpp
  skeletons/live_test.cpp
  skeletons/nesting_test.cpp
  skeletons/offload_test.cpp
  skeletons/stencil_test.cpp
  skeletons/stream_properties_test.cpp
  skeletons/stream_stages_test.cpp
  skeletons/stream_test.cpp
  apps/aco_command_test.cpp
  apps/colony_test.cpp
  apps/command_test.cpp
  apps/examples_test.cpp
  apps/fit_test.cpp
  apps/flow_command_test.cpp
  apps/football_command_test.cpp
  apps/forecast_test.cpp
  apps/help_test.cpp
  apps/image_command_test.cpp
  apps/image_files_test.cpp
  apps/image_filters_test.cpp
  apps/job_files_test.cpp
  apps/published_football_test.cpp
  apps/reading_test.cpp
  apps/season_test.cpp
  manual/kernels_test.cpp
  manual/streams_test.cpp)
set_property(SOURCE manual/kernels_test.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # other tests have its portable names
yoke_embed(yoke_tests ${PROJECT_SOURCE_DIR}/apps/examples/recursive_filter.xml)
target_include_directories(yoke_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/profiler/src
  ${PROJECT_SOURCE_DIR}/skeletons/src ${manual_blocks})
target_link_libraries(yoke_tests PRIVATE yoke_apps yoke_support yoke_simulator GTest::gmock_main nlohmann_json::nlohmann_json
  TBB::tbb PkgConfig::image_checks ${YOKE_RAPIDCHECK_LIBRARY})
target_compile_options(yoke_tests PRIVATE -O0) # they take longer to optimise than to run
add_dependencies(yoke_tests yoke_command yoke_examples)
yoke_strict(yoke_tests)

# Users' own CUDA and OpenCL code as a GPU side needs the vendors' headers.
find_package(CUDAToolkit 12.8 QUIET)
if(YOKE_WITH_CUDA AND CUDAToolkit_FOUND)
  target_sources(yoke_tests PRIVATE skeletons/own_cuda_test.cpp)
  target_link_libraries(yoke_tests PRIVATE CUDA::cudart_static)
endif()
find_package(OpenCL 1.2 QUIET)
if(YOKE_WITH_OPENCL AND OpenCL_FOUND)
  target_sources(yoke_tests PRIVATE skeletons/own_opencl_test.cpp)
  target_link_libraries(yoke_tests PRIVATE OpenCL::OpenCL)
endif()

# Programs that the tests start under mpirun.
if(TARGET yoke::mpi)
  add_executable(yoke_mpi_tests remote/remote_farm_test.cpp manual/remote_test.cpp)
  target_include_directories(yoke_mpi_tests PRIVATE ${manual_blocks})
  add_executable(yoke_mpi_endings remote/endings.cpp)
  target_link_libraries(yoke_mpi_tests PRIVATE yoke_support GTest::gmock_main)
  foreach(program yoke_mpi_tests yoke_mpi_endings)
    target_link_libraries(${program} PRIVATE yoke::mpi)
    target_compile_options(${program} PRIVATE -O0)
    yoke_strict(${program})
    add_dependencies(yoke_tests ${program})
  endforeach()
  target_sources(yoke_tests PRIVATE remote/mpirun_test.cpp)
endif()

gtest_discover_tests(yoke_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT YOKE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

# test_again(NAME FILTER SETTING [LAUNCHER...]): some of the tests once more, in another environment.
function(test_again name filter setting)
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:yoke_tests> --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests"
    ENVIRONMENT "${setting};YOKE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()
set(passes "on/data_properties.*/opencl0:on/stencils.*/opencl0:on/data_parallel.rows*/opencl0")
test_again(two_pocl_devices "two_devices.*:*/opencl0_opencl1" "POCL_DEVICES=pthread pthread")
test_again(small_groups ${passes} POCL_MAX_WORK_GROUP_SIZE=24)
test_again(small_buffers "small_device.*" POCL_MEMORY_LIMIT=1)
test_again(checked_reads "on/checked_reads.*cpu*:on/checked_reads.*opencl0" YOKE_CHECK=1)

find_program(YOKE_OCLGRIND oclgrind)
if(YOKE_OCLGRIND)
  test_again(oclgrind "on/data_properties.*/opencl0" RC_PARAMS=max_size=12 ${YOKE_OCLGRIND} --data-races --uniform-writes)
  set_tests_properties(oclgrind PROPERTIES LABELS unsanitized
    FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|OCLGRIND FATAL")
endif()

# misuse_test(NAME FLOOR MESSAGE...): misuse/NAME.cpp, built on FLOOR, must be refused with each MESSAGE in turn.
function(misuse_test name floor)
  add_test(NAME misuse.${name} COMMAND_EXPAND_LISTS COMMAND
    ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    "-I$<JOIN:$<TARGET_PROPERTY:yoke_${floor},INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/misuse/${name}.cpp)
  list(JOIN ARGN ".*error: [^\n]*" messages)
  set_tests_properties(misuse.${name} PROPERTIES LABELS unsanitized PASS_REGULAR_EXPRESSION "error: [^\n]*${messages}")
endfunction()
misuse_test(name_defined_twice core "portable_name_is_defined_twice")
misuse_test(name_of_the_dialect core "kernels have a function called group_size")
misuse_test(floor_reaches_upward profiler "yoke/scheduler/divide.hpp")
misuse_test(operation_of_two_types skeletons "both its parameters must have one type")
misuse_test(stage_of_the_wrong_type skeletons "a stage cannot take the item that comes before it")
misuse_test(sides_of_two_types skeletons "must return the same type")
misuse_test(keys_in_a_farm skeletons "a keyed farm in another farm")
misuse_test(fold_without_a_return skeletons "take the accumulator by reference, or return it")
misuse_test(fold_in_a_farm skeletons "add .by_key")
misuse_test(nestings_that_depend_on_timing skeletons
  "a window or fold in a feedback" "a flat_map in a feedback" "a window or fold in a hybrid" "a window or fold in a cluster")
if(TARGET yoke::mpi)
  misuse_test(remote_farm_in_a_farm skeletons "may stand only in a pipe or a feedback")
  misuse_test(keys_in_a_remote_farm skeletons "a keyed farm in another farm")
  misuse_test(item_that_cannot_be_sent skeletons "give each type a default constructor and a serialize function")
endif()
