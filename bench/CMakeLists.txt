# Speed and memory, each against its peer and its target. docs/performance.md has the method.
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

set(YOKE_PEER_ARCHITECTURE native CACHE STRING "The -march of the processor that will run the benchmarks")
add_library(yoke_core_peers STATIC
  peers/algorithm_loops.cpp peers/array_loops.cpp peers/maths_loops.cpp peers/multigrid_loops.cpp peers/pipeline_onetbb.cpp
  peers/shape_loops.cpp peers/tuned_loops.cpp)
find_package(Taskflow QUIET)
if(Taskflow_FOUND AND Taskflow_VERSION VERSION_GREATER_EQUAL 3.6)
  target_sources(yoke_core_peers PRIVATE peers/pipeline_taskflow.cpp)
  target_link_libraries(yoke_core_peers PRIVATE Taskflow::Taskflow)
else()
  target_sources(yoke_core_peers PRIVATE peers/taskflow_absent.cpp)
endif()
target_compile_features(yoke_core_peers PRIVATE cxx_std_20)
target_compile_options(yoke_core_peers PRIVATE -march=${YOKE_PEER_ARCHITECTURE})
target_include_directories(yoke_core_peers PRIVATE .)
target_link_libraries(yoke_core_peers PRIVATE OpenMP::OpenMP_CXX TBB::tbb atomic) # IPS4o has atomics of 16 bytes
set_source_files_properties(peers/maths_loops.cpp PROPERTIES COMPILE_OPTIONS -ffast-math SKIP_UNITY_BUILD_INCLUSION ON)
yoke_strict(yoke_core_peers)

add_executable(yoke_bench
  algorithms.cpp
  arrays.cpp
  colony_quality.cpp
  colony_rate.cpp
  contest.cpp
  main.cpp
  on_cores.cpp
  auto_sweep.cpp
  event_streams.cpp
  football_fit.cpp
  hybrid_rate.cpp
  image_folder.cpp
  image_frames.cpp
  portable.cpp
  profiling_cost.cpp
  plain_season.cpp
  remote_rate.cpp
  results.cpp
  season_process.cpp
  season_rate.cpp
  shapes.cpp
  small_items.cpp
  stream_rate.cpp
  stream_upkeep.cpp
  targets.cpp
  whole_programs.cpp)
target_include_directories(yoke_bench PRIVATE .)
target_link_libraries(yoke_bench PRIVATE yoke_apps yoke_support yoke_core_peers
  benchmark::benchmark nlohmann_json::nlohmann_json TBB::tbb)
add_dependencies(yoke_bench yoke_command)
set_property(SOURCE algorithms.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # it takes as long as the others together
set_property(SOURCE whole_programs.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # so that a size is quick to change
set_property(SOURCE video.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # its example has names of another's
yoke_strict(yoke_bench)

if(YOKE_WITH_NVCC)
  add_library(yoke_cuda_peers STATIC
    peers/algorithms.cu peers/arrays.cu peers/cuda.cu peers/filter.cu peers/maths.cu peers/queries.cu peers/shapes.cu peers/simulations.cu
    peers/video.cu)
  target_include_directories(yoke_cuda_peers PRIVATE .)
  target_compile_options(yoke_cuda_peers PRIVATE --extended-lambda)
  target_link_libraries(yoke_cuda_peers PRIVATE CUDA::cublas CUDA::cusparse)
  target_sources(yoke_bench PRIVATE on_gpu.cpp simulations.cpp video.cpp)
  target_link_libraries(yoke_bench PRIVATE yoke_cuda_peers)
else()
  target_sources(yoke_bench PRIVATE cuda_absent.cpp)
endif()

find_package(OpenCL 1.2 QUIET)
if(YOKE_WITH_NVCC AND YOKE_WITH_OPENCL AND OpenCL_FOUND)
  target_sources(yoke_bench PRIVATE flow_swap.cpp peers/filter_opencl.cpp)
  target_link_libraries(yoke_bench PRIVATE OpenCL::OpenCL)
  yoke_embed(yoke_bench ${PROJECT_SOURCE_DIR}/apps/examples/recursive_filter.xml)
else()
  target_sources(yoke_bench PRIVATE flow_swap_absent.cpp)
endif()

include(shader_swap.cmake)
include(c/programs.cmake)

add_executable(yoke_bench_program programs/main.cpp programs/nas.cpp programs/simulations.cpp programs/streams.cpp)
target_include_directories(yoke_bench_program PRIVATE ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(yoke_bench_program PRIVATE yoke::yoke fmt::fmt)
yoke_strict(yoke_bench_program)
set_target_properties(yoke_bench_program PROPERTIES UNITY_BUILD OFF) # its examples have names in common
add_dependencies(yoke_bench yoke_bench_program)

add_executable(yoke_soak soak/arrays.cpp soak/main.cpp soak/streams.cpp)
target_link_libraries(yoke_soak PRIVATE yoke::yoke fmt::fmt)
yoke_strict(yoke_soak)
add_test(NAME a_short_soak COMMAND yoke_soak 10 CONFIGURATIONS soak) # which only `./dev sanitize` asks for
set_tests_properties(a_short_soak PROPERTIES LABELS soak SKIP_REGULAR_EXPRESSION "skipped:"
  ENVIRONMENT "YOKE_LOG=error;YOKE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")

if(TARGET yoke::mpi)
  add_executable(yoke_bench_ranks ranks.cpp)
  target_link_libraries(yoke_bench_ranks PRIVATE yoke::mpi)
  yoke_strict(yoke_bench_ranks)
  add_dependencies(yoke_bench yoke_bench_ranks)
endif()
