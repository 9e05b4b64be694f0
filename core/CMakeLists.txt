# Processors and memory.
yoke_floor(core SOURCES
  src/background.cpp
  src/buffer.cpp
  src/channel.cpp
  src/compile_turn.cpp
  src/counters.cpp
  src/device.cpp
  src/disk_cache.cpp
  src/failure.cpp
  src/faults.cpp
  src/file.cpp
  src/gpu_search.cpp
  src/guarded_queue.cpp
  src/kernel.cpp
  src/launch.cpp
  src/log.cpp
  src/memory_pool.cpp
  src/observer.cpp
  src/pinned.cpp
  src/placement.cpp
  src/processor.cpp
  src/rng.cpp
  src/standby.cpp
  src/team.cpp
  src/vectorized.cpp
  src/containers/distribution.cpp
  src/containers/range_set.cpp
  src/containers/region.cpp
  src/containers/storage.cpp
  src/portable/accessors.cpp
  src/portable/assemble.cpp
  src/portable/check.cpp
  src/portable/literal.cpp
  src/portable/parameters.cpp
  src/portable/tokens.cpp)
yoke_embed(yoke_core src/kernels/prelude.cl src/kernels/prelude_cuda.cl src/kernels/prelude_opencl.cl)

# xxHash is used as a header alone, so users need not link it.
find_path(YOKE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(yoke_core SYSTEM PRIVATE ${YOKE_XXHASH_INCLUDE_DIR})
target_compile_definitions(yoke_core PRIVATE XXH_INLINE_ALL)
target_link_libraries(yoke_core PUBLIC Threads::Threads PRIVATE TBB::tbb spdlog::spdlog)

# Users' loops vectorise only with the first three, which change no result; the last gives
# `char` the sign that it has on every GPU.
set(host_flags -fopenmp-simd -fno-math-errno -fno-trapping-math -fsigned-char)
list(TRANSFORM host_flags PREPEND -Xcompiler= OUTPUT_VARIABLE nvcc_flags)
target_compile_options(yoke_core PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;${nvcc_flags}>") # CMake knows that standard for nvcc only from 3.25.2

# Each back end is either its real sources or one file that says why it is absent.
if(YOKE_WITH_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
if(YOKE_WITH_CUDA AND CUDAToolkit_FOUND)
  message(STATUS "Yoke: CUDA back end, with toolkit ${CUDAToolkit_VERSION}")
  target_sources(yoke_core PRIVATE src/cuda/driver.cpp src/cuda/nvrtc.cpp src/cuda/queue.cpp src/cuda/replays.cpp)
  target_link_libraries(yoke_core PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set(YOKE_CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR} PARENT_SCOPE)
  target_compile_definitions(yoke_core PRIVATE
    YOKE_NVRTC_NAME="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}" YOKE_NVRTC_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
else()
  message(NOTICE "Yoke: the CUDA back end is left out (it needs YOKE_WITH_CUDA and the CUDA toolkit, 12.8 or later)")
  target_sources(yoke_core PRIVATE src/cuda/absent.cpp)
endif()

if(YOKE_WITH_OPENCL)
  find_package(OpenCL 1.2 QUIET)
endif()
if(YOKE_WITH_OPENCL AND OpenCL_FOUND)
  message(STATUS "Yoke: OpenCL back end")
  target_sources(yoke_core PRIVATE
    src/opencl/build_log.cpp src/opencl/driver.cpp src/opencl/listing.cpp src/opencl/queue.cpp)
  target_link_libraries(yoke_core PRIVATE OpenCL::OpenCL)
  set(YOKE_HAS_OPENCL ON PARENT_SCOPE)
else()
  message(NOTICE "Yoke: the OpenCL back end is left out (it needs YOKE_WITH_OPENCL and ocl-icd-opencl-dev)")
  target_sources(yoke_core PRIVATE src/opencl/absent.cpp)
endif()
