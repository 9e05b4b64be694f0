# Processors and memory.
yoke_floor(core SOURCES
  src/analysis/arguments.cpp
  src/analysis/built_in_types.cpp
  src/analysis/declarations.cpp
  src/analysis/doubles.cpp
  src/analysis/preprocessor.cpp
  src/analysis/signature.cpp
  src/analysis/words.cpp
  src/analysis/writes.cpp
  src/containers/array_view.cpp
  src/containers/distribution.cpp
  src/containers/foreign_array.cpp
  src/containers/lease.cpp
  src/containers/range_set.cpp
  src/containers/reindexing.cpp
  src/containers/shape.cpp
  src/containers/storage.cpp
  src/containers/storage_moves.cpp
  src/containers/strided_set.cpp
  src/containers/write_watch.cpp
  src/devices/channel.cpp
  src/devices/counters.cpp
  src/devices/device.cpp
  src/devices/device_files.cpp
  src/devices/faults.cpp
  src/devices/gpu_search.cpp
  src/devices/guarded_queue.cpp
  src/devices/observer.cpp
  src/devices/placement.cpp
  src/devices/processor.cpp
  src/engine/box_copy.cpp
  src/engine/device_part.cpp
  src/engine/footprint.cpp
  src/engine/gap_claim.cpp
  src/engine/host_part.cpp
  src/engine/kernel_windows.cpp
  src/engine/kernel_writer.cpp
  src/engine/pass.cpp
  src/engine/piece_launch.cpp
  src/engine/program.cpp
  src/engine/read_probe.cpp
  src/engine/strided_copy.cpp
  src/kernels/compile_turn.cpp
  src/kernels/grid.cpp
  src/kernels/kernel.cpp
  src/kernels/launch.cpp
  src/maths/calls.cpp
  src/memory/allocation.cpp
  src/memory/host_blocks.cpp
  src/memory/memory_block.cpp
  src/memory/memory_pool.cpp
  src/memory/pinned.cpp
  src/portable/accessor_text.cpp
  src/portable/accessors.cpp
  src/portable/aliases.cpp
  src/portable/alternating_fma.cpp
  src/portable/assemble.cpp
  src/portable/changes.cpp
  src/portable/check.cpp
  src/portable/definition.cpp
  src/portable/function.cpp
  src/portable/in_c.cpp
  src/portable/in_cpp.cpp
  src/portable/includes.cpp
  src/portable/library.cpp
  src/portable/literal.cpp
  src/portable/need_for_cpp.cpp
  src/portable/objects.cpp
  src/portable/outline.cpp
  src/portable/parameters.cpp
  src/portable/reach.cpp
  src/portable/rng.cpp
  src/portable/tokens.cpp
  src/portable/two_meanings.cpp
  src/portable/vectorized.cpp
  src/process/background.cpp
  src/process/child_process.cpp
  src/process/clock.cpp
  src/process/compiler.cpp
  src/process/cpu_quota.cpp
  src/process/driver_scope.cpp
  src/process/exit.cpp
  src/process/fork.cpp
  src/process/thread.cpp
  src/support/disk_cache.cpp
  src/support/failure.cpp
  src/support/file.cpp
  src/support/log.cpp
  src/threads/arena.cpp
  src/threads/core_reservation.cpp
  src/threads/spin_mutex.cpp
  src/threads/standby.cpp
  src/threads/thread_pool.cpp
  src/threads/worker_claim.cpp)
set_property(SOURCE src/process/clock.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # the tests link their own
# An optimiser that sees the whole program must not learn what this file's pure function really does.
set_source_files_properties(src/engine/read_probe.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-lto)
# Without the last two options, g++ leaves some of the maths library's loops scalar.
set_source_files_properties(src/maths/calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
  "-O3;-fno-lto;-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd;$<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre;-fno-thread-jumps>")
set_property(SOURCE src/maths/calls.cpp APPEND PROPERTY COMPILE_OPTIONS # `|` is meant, and clang's callers inline instead
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical;-Wno-pass-failed>")
yoke_embed(yoke_core
  include/yoke/core/detail/maths/arithmetic.cl
  include/yoke/core/detail/maths/coefficients.cl
  include/yoke/core/detail/maths/complex.cl
  include/yoke/core/detail/maths/exponentials.cl
  include/yoke/core/detail/maths/special.cl
  include/yoke/core/detail/maths/trigonometry.cl
  src/engine/expression.cl
  src/engine/nvidia.cl
  src/engine/position.cl
  src/engine/window.cl
  src/kernels/accessors.cl
  src/kernels/atomics.cl
  src/kernels/checked_reads.cl
  src/kernels/constants.cl
  src/kernels/exact_maths.cl
  src/kernels/fast_maths.cl
  src/kernels/group.cl
  src/kernels/prelude.cl
  src/kernels/prelude_cpp.cl
  src/kernels/prelude_cuda.cl
  src/kernels/prelude_opencl.cl
  src/kernels/standard.cl
  src/kernels/standard_bits.cl
  src/kernels/standard_complex.cl
  src/kernels/standard_containers.cl
  src/kernels/subgroups.cl
  src/kernels/vectors.cl
  src/kernels/work_items.cl)

# xxHash is used as a header alone, so users need not link it.
find_path(YOKE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(yoke_core SYSTEM PRIVATE ${YOKE_XXHASH_INCLUDE_DIR})
target_compile_definitions(yoke_core PRIVATE XXH_INLINE_ALL)
target_link_libraries(yoke_core PUBLIC Threads::Threads PRIVATE TBB::tbb spdlog::spdlog ${CMAKE_DL_LIBS})

# detail/abi.hpp refuses libstdc++'s checked containers unless the library has them too.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(definitions COMPILE_DEFINITIONS)
get_directory_property(options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${definitions} ${options}" MATCHES _GLIBCXX_DEBUG)
  target_compile_definitions(yoke_core PUBLIC YOKE_DETAIL_GLIBCXX_DEBUG $<INSTALL_INTERFACE:_GLIBCXX_DEBUG>)
endif()

# CMake knows this standard for nvcc only from 3.25.2.
target_compile_options(yoke_core PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)

# Each back end is either its real sources or one file that says why it is absent.
if(YOKE_WITH_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
if(YOKE_WITH_CUDA AND CUDAToolkit_FOUND)
  message(STATUS "Yoke: CUDA back end, with toolkit ${CUDAToolkit_VERSION}")
  target_sources(yoke_core PRIVATE
    src/cuda/driver.cpp src/cuda/driver_api.cpp src/cuda/nvrtc.cpp src/cuda/queue.cpp src/cuda/replays.cpp)
  target_link_libraries(yoke_core PRIVATE CUDA::cudart_static)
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
    src/opencl/build_log.cpp src/opencl/driver.cpp src/opencl/listing.cpp src/opencl/queue.cpp src/opencl/spir.cpp)
  target_link_libraries(yoke_core PRIVATE OpenCL::OpenCL)
  set(YOKE_HAS_OPENCL ON PARENT_SCOPE)
else()
  message(NOTICE "Yoke: the OpenCL back end is left out (it needs YOKE_WITH_OPENCL and ocl-icd-opencl-dev)")
  target_sources(yoke_core PRIVATE src/opencl/absent.cpp)
endif()

include(src/shaders/sources.cmake)
