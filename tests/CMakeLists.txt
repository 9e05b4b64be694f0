# The tests mirror the floors. They are one program, so that it can be carried to a machine with a GPU.
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(YOKE_RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(image_checks REQUIRED IMPORTED_TARGET stb zlib)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

set(YOKE_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Published data with known answers. The tests that read it skip where it is absent")

set(YOKE_TESTS_LEFT_OUT "" CACHE STRING "A GoogleTest filter of the tests that ctest does not run")

configure_file(.clang-tidy .clang-tidy COPYONLY) # for the lint preset, whose batches of sources lie in the build folder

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
  scheduler/simulator/program.cpp
  scheduler/simulator/run_planner.cpp
  scheduler/simulator/run_program.cpp
  scheduler/simulator/scenario.cpp)
target_include_directories(yoke_simulator PRIVATE . ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/skeletons/src)
target_link_libraries(yoke_simulator PUBLIC yoke::yoke)
yoke_strict(yoke_simulator)

add_executable(yoke_tests)
target_link_libraries(yoke_tests PRIVATE yoke::yoke yoke_support GTest::gmock_main)
add_dependencies(yoke_tests yoke_command yoke_examples yoke_test_host)

# test_group(NAME [LOOPS] SOURCE...): tests that are compiled together.
# With LOOPS they hold data-parallel loops, and are optimised as a user's are.
function(test_group name)
  cmake_parse_arguments(PARSE_ARGV 1 group LOOPS "" "")
  set(target yoke_${name}_tests)
  add_library(${target} OBJECT ${group_UNPARSED_ARGUMENTS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/profiler/src
    ${PROJECT_SOURCE_DIR}/scheduler/src ${PROJECT_SOURCE_DIR}/skeletons/src ${manual_blocks})
  target_link_libraries(${target} PRIVATE yoke_apps yoke_support yoke_simulator GTest::gmock nlohmann_json::nlohmann_json
    TBB::tbb PkgConfig::image_checks PkgConfig::mpfr ${YOKE_RAPIDCHECK_LIBRARY})
  yoke_embed(${target} ${PROJECT_SOURCE_DIR}/apps/examples/recursive_filter.xml)
  if(group_LOOPS)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
    yoke_strict(${target})
  else()
    yoke_strict(${target} LIGHT)
  endif()
  target_link_libraries(yoke_tests PRIVATE ${target})
endfunction()

test_group(core
  core/cache_test.cpp
  core/container_test.cpp
  core/dialect_test.cpp
  core/file_test.cpp
  core/kernel_arguments_test.cpp
  core/kernel_test.cpp
  core/kernel_text_test.cpp
  core/memory_pool_test.cpp
  core/placement_test.cpp
  core/queue_order_test.cpp
  process/guest_test.cpp
  scheduler/divide_test.cpp
  scheduler/pass_policy_test.cpp
  scheduler/planner_test.cpp
  scheduler/sharing_trial_test.cpp
  scheduler/simulation_test.cpp
  scheduler/start_policy_test.cpp
  support/simulated_clock.cpp)
test_group(stream
  skeletons/live_test.cpp
  skeletons/stream_failures_test.cpp
  skeletons/stream_stages_test.cpp
  skeletons/stream_test.cpp)
test_group(nesting skeletons/stream_properties_test.cpp)
test_group(window
  skeletons/stream_bounds_test.cpp
  skeletons/stream_branches_test.cpp
  skeletons/time_window_test.cpp)
test_group(launch LOOPS skeletons/portable_streams_test.cpp)
test_group(hybrid
  profiler/models_test.cpp
  profiler/profiler_test.cpp
  profiler/recording_test.cpp
  skeletons/automatic_test.cpp
  skeletons/cuda_text_test.cpp
  skeletons/data_faults_test.cpp
  skeletons/device_faults_test.cpp
  skeletons/exchange_test.cpp
  skeletons/flow_model_file_test.cpp
  skeletons/flow_model_test.cpp
  skeletons/gpu_start_test.cpp
  skeletons/hyb_cluster_test.cpp
  skeletons/hyb_farm_test.cpp
  skeletons/nesting_test.cpp
  skeletons/offload_test.cpp
  skeletons/threads_test.cpp)
test_group(data LOOPS
  core/portable_test.cpp
  skeletons/data_properties_test.cpp
  skeletons/data_test.cpp
  skeletons/stencil_test.cpp)
test_group(value LOOPS
  skeletons/checked_reads_test.cpp
  skeletons/data_values_test.cpp
  skeletons/reduction_order_test.cpp)
test_group(array LOOPS
  skeletons/around_test.cpp
  skeletons/array_properties_test.cpp
  skeletons/arrays_test.cpp)
test_group(language LOOPS portable/language_test.cpp) # apart, since its own `exp` needs C++ of every kernel
test_group(maths LOOPS portable/maths_test.cpp)
test_group(callable LOOPS portable/callables_test.cpp)
test_group(sort LOOPS algorithms/sort_test.cpp)
test_group(select LOOPS algorithms/select_test.cpp)
test_group(keyed LOOPS algorithms/keyed_test.cpp)
test_group(limit LOOPS algorithms/limits_test.cpp)
add_subdirectory(apps)
add_subdirectory(c)
test_group(manual # apart, since other tests have their portable names
  manual/algorithms_test.cpp
  manual/arrays_test.cpp
  manual/extending_test.cpp
  manual/kernels_test.cpp
  manual/programs_test.cpp
  manual/streams_test.cpp)

include(shaders/tests.cmake)
target_sources(yoke_app_tests PRIVATE stored/stored_test.cpp)
yoke_embed(yoke_app_tests stored/fit-0.1.0.json stored/fit-0.2.0.json stored/model-0.1.0.xml)

add_executable(yoke_test_host process/host.cpp)
target_link_libraries(yoke_test_host PRIVATE yoke::yoke)
yoke_strict(yoke_test_host LIGHT)

# Users' own CUDA and OpenCL code as a GPU side needs the vendors' headers.
find_package(CUDAToolkit 12.8 QUIET)
if(YOKE_WITH_CUDA AND CUDAToolkit_FOUND)
  target_sources(yoke_hybrid_tests PRIVATE skeletons/own_cuda_test.cpp)
  target_link_libraries(yoke_hybrid_tests PRIVATE CUDA::cudart_static)
endif()
find_package(OpenCL 1.2 QUIET)
if(YOKE_WITH_OPENCL AND OpenCL_FOUND)
  target_sources(yoke_hybrid_tests PRIVATE skeletons/own_opencl_test.cpp)
  target_link_libraries(yoke_hybrid_tests PRIVATE OpenCL::OpenCL)
endif()

# Programs that the tests start under mpirun.
if(TARGET yoke::mpi)
  add_executable(yoke_mpi_tests remote/remote_farm_test.cpp manual/remote_test.cpp)
  target_include_directories(yoke_mpi_tests PRIVATE ${manual_blocks})
  add_executable(yoke_mpi_endings remote/endings.cpp)
  target_link_libraries(yoke_mpi_tests PRIVATE yoke_support GTest::gmock_main)
  foreach(program yoke_mpi_tests yoke_mpi_endings)
    target_link_libraries(${program} PRIVATE yoke::mpi)
    yoke_strict(${program} LIGHT)
    add_dependencies(yoke_tests ${program})
  endforeach()
  target_sources(yoke_app_tests PRIVATE remote/dealer_test.cpp remote/mpirun_test.cpp)
endif()

# ctest runs each suite in a process of its own. Left to itself, as it is in small_groups, PoCL compiles each kernel a
# second time for the size of its groups.
set(usual_settings YOKE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache POCL_WORK_GROUP_SPECIALIZATION=0)
set(only_skips "PASSED  . 0 tests.\n(.  SKIPPED [^\n]*\n)*$")
configure_file(suites.cmake.in suites.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

# test_again(NAME FILTER SETTINGS [LAUNCHER...]): some of the tests once more, in another environment.
function(test_again name filter settings)
  if(NOT filter MATCHES -)
    string(APPEND filter -)
  endif()
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:yoke_tests> --gtest_filter=${filter}:${YOKE_TESTS_LEFT_OUT})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "${only_skips}" ENVIRONMENT "${usual_settings};${settings}")
endfunction()
# A driver takes a second or so to compile each kernel, so the other environments get tests that cover every kernel's text.
set(kernels data_properties.* stencils.* data_parallel.rows* reduction_order.*no_array checked_reads.*gather* group_primitives.*
  fields.have_four* fields.check_offsets* fields.*along_a_vector* arrays.*transposed* arrays.*product*
  sorts.*equal_keys_values sorts.*by_a_comparison sorted_inputs.* selections.keep* selections.take_structures* positions.*in_bins
  positions.gather_and_scatter segments.*in_order keys.*number_their_elements)
list(TRANSFORM kernels REPLACE "(.+)" "on/\\1/opencl0")
list(JOIN kernels : kernels)
set(more_kernels "on/reduction_order.*other_tuning/opencl0:on/data_values.scans*/opencl0:on/checked_reads.*one_element_gives/opencl0:on/data_values.*saturates*/opencl0:on/selections.find*/opencl0")
test_again(two_pocl_devices "two_devices.*:*/opencl0_opencl1" "POCL_DEVICES=pthread pthread")
test_again(small_groups "${kernels}-*group_primitives*" "POCL_MAX_WORK_GROUP_SIZE=24;POCL_WORK_GROUP_SPECIALIZATION=1")
test_again(small_buffers "*small_device.*" POCL_MEMORY_LIMIT=1)
test_again(kernels_for_cuda "${kernels}:${more_kernels}" YOKE_CHECK_CUDA=1)

# Mesa's rusticl is a second OpenCL driver. Beside those kernels, it gets the suites about the use of a driver.
set(driver_use a_guest buffers data_faults dialect exchange faults_on_a_named_device flow_models hybrid_clusters hybrid_farms
  kernel_arguments kernels offloads pinned_memory programs replays resident_containers rounding wrapped_device_memory)
list(TRANSFORM driver_use REPLACE "(.+)" "on/\\1.*/opencl0")
list(JOIN driver_use : driver_use)
set(beyond_rusticl # its CPU device, as of version 22.3,
  *largest_window* # has no double,
  on/positions.gather_and_scatter* # ends a work-item's loops after 65,535 turns,
  on/dialect.*of_64_bits* # has no atomics of 64 bits,
  on/keys.in_runs*) # and has a compiler that crashes
list(JOIN beyond_rusticl : beyond_rusticl)
test_again(rusticl "${kernels}:${driver_use}-${beyond_rusticl}" "OCL_ICD_VENDORS=rusticl.icd;RUSTICL_ENABLE=llvmpipe")
set_tests_properties(rusticl PROPERTIES LABELS unsanitized) # it leaks, from libraries that it has unloaded

# under_oclgrind(NAME FILTER...): tests with small shapes, on a device that finds races and stray accesses.
# A large one is copied by several threads, and Oclgrind 21 may crash when two wait for one queue.
find_program(YOKE_OCLGRIND oclgrind)
function(under_oclgrind name)
  if(NOT YOKE_OCLGRIND)
    return()
  endif()
  list(TRANSFORM ARGN APPEND /opencl0 OUTPUT_VARIABLE filter)
  list(JOIN filter : filter)
  test_again(oclgrind.${name} "${filter}-*of_millions*" RC_PARAMS=max_size=12 ${YOKE_OCLGRIND} --data-races --uniform-writes)
  set_tests_properties(oclgrind.${name} PROPERTIES LABELS unsanitized
    FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|OCLGRIND FATAL")
endfunction()
under_oclgrind(passes on/data_properties.* *other_tuning *from_no_array *many_tiles_and_pieces
  *name_an_offset_that_one_element_gives *gather_by_row_and_column on/group_primitives.*)
under_oclgrind(arrays on/fields.check_offsets* on/fields.are_views* on/fields.*along_a_vector* on/arrays.*transposed*
  on/arrays.*interleave* on/arrays.*product*)
under_oclgrind(algorithms on/sorts.*equal_keys_values on/sorts.*by_a_comparison on/sorts.*permutation* on/sorted_inputs.*
  on/selections.* on/positions.*in_bins on/positions.gather_and_scatter on/segments.*in_order on/keys.*number_their_elements)

# g++ must vectorise a skeleton's loop with none but a user's flags, though it has a condition and calls.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME vector_loop COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O2 -S -o -
    "-I$<JOIN:$<TARGET_PROPERTY:yoke_skeletons,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/portable/vector_loop.cpp)
  set_tests_properties(vector_loop PROPERTIES LABELS unsanitized PASS_REGULAR_EXPRESSION "vsqrtps[^\n]*%ymm")
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(yoke_test_native_flags portable/native_flags.cpp)
  target_link_libraries(yoke_test_native_flags PRIVATE yoke::yoke)
  target_compile_options(yoke_test_native_flags PRIVATE -mfma $<$<CXX_COMPILER_ID:GNU>:-ffp-contract=fast>)
  yoke_strict(yoke_test_native_flags)
  add_test(NAME native_flags COMMAND yoke_test_native_flags)
  set_tests_properties(native_flags PROPERTIES LABELS unsanitized SKIP_RETURN_CODE 77 ENVIRONMENT YOKE_DEVICES=seq)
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
misuse_test(checked_containers core "_GLIBCXX_DEBUG changes the standard containers")
misuse_test(placement_without_a_name core "nodiscard")
set(view "this result or key is a view")
misuse_test(views_that_outlive_their_items skeletons ${view} ${view} ${view} ${view} ${view})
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
misuse_test(nestings_of_windows_and_branches skeletons
  "add .by_key" "add .by_key" "no result for each item of a broadcast" "a route must all return the same type")
if(TARGET yoke::mpi)
  misuse_test(remote_farm_in_a_farm skeletons "may stand only in a pipe or a feedback")
  misuse_test(keys_in_a_remote_farm skeletons "a keyed farm in another farm")
  misuse_test(item_that_cannot_be_sent skeletons "give each type a default constructor and a serialize function")
endif()
