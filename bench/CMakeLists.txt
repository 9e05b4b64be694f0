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

find_package(CUDAToolkit 13.0 QUIET)
if(YOKE_WITH_CUDA AND CUDAToolkit_FOUND)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The cards that the benchmarks' peers are tuned and built for")
  enable_language(CUDA)
  add_library(yoke_cuda_peers STATIC cuda_peers.cu)
  target_compile_options(yoke_cuda_peers PRIVATE --extended-lambda)
  target_link_libraries(yoke_cuda_peers PRIVATE CUDA::cublas)
  target_sources(yoke_bench PRIVATE data_parallel.cpp)
  target_link_libraries(yoke_bench PRIVATE yoke_cuda_peers)
else()
  target_sources(yoke_bench PRIVATE cuda_absent.cpp)
endif()
