# What users compose.
find_package(pugixml REQUIRED)
find_package(hwy 1.0 REQUIRED)

yoke_floor(skeletons ON scheduler SOURCES
  src/data/closure.cpp
  src/data/host/edges.cpp
  src/data/host/staging.cpp
  src/data/host/steps.cpp
  src/data/map.cpp
  src/data/map/cutting.cpp
  src/data/map/outputs.cpp
  src/data/map/stencil.cpp
  src/data/map/stepped_stencil.cpp
  src/data/operations.cpp
  src/data/reduce.cpp
  src/data/reduce/associativity.cpp
  src/data/reduce/layout.cpp
  src/data/reduce/on_core.cpp
  src/data/reduce/on_device.cpp
  src/data/reduce/product.cpp
  src/data/reduce/totals.cpp
  src/data/scan.cpp
  src/data/scan/on_core.cpp
  src/data/scan/on_device.cpp
  src/data/scratch.cpp
  src/flow_model/checks.cpp
  src/flow_model/flow_model.cpp
  src/flow_model/running.cpp
  src/flow_model/shaders.cpp
  src/flow_model/xml.cpp
  src/hybrid/checks.cpp
  src/hybrid/identity.cpp
  src/hybrid/launching.cpp
  src/hybrid/offload.cpp
  src/hybrid/ordered_parts.cpp
  src/hybrid/residence.cpp
  src/stream/admission.cpp
  src/stream/batch.cpp
  src/stream/copies.cpp
  src/stream/feeder.cpp
  src/stream/flow.cpp
  src/stream/graph.cpp
  src/stream/inlet.cpp
  src/stream/meters.cpp
  src/stream/quota.cpp
  src/stream/refusals.cpp
  src/stream/resumer.cpp
  src/stream/roster.cpp
  src/stream/side_thread.cpp
  src/stream/stage_policy.cpp
  src/stream/timer.cpp
  src/stream/turnstile.cpp
  src/stream/worker.cpp)

# The algorithms are a batch of their own, so a program that uses none does not load Highway.
set(algorithms
  src/algorithms/compact.cpp
  src/algorithms/elements.cpp
  src/algorithms/grouping/group_by.cpp
  src/algorithms/grouping/hashing.cpp
  src/algorithms/grouping/small_tables.cpp
  src/algorithms/histogram.cpp
  src/algorithms/mark.cpp
  src/algorithms/positions.cpp
  src/algorithms/scatter.cpp
  src/algorithms/segments.cpp
  src/algorithms/select.cpp
  src/algorithms/sorting/buckets.cpp
  src/algorithms/sorting/comparisons.cpp
  src/algorithms/sorting/cub_sort.cpp
  src/algorithms/sorting/device_steps.cpp
  src/algorithms/sorting/merge.cpp
  src/algorithms/sorting/merge_path.cpp
  src/algorithms/sorting/numbers.cpp
  src/algorithms/sorting/sort.cpp
  src/algorithms/sorting/vector_sort.cpp
  src/algorithms/source.cpp)
get_target_property(others yoke_skeletons SOURCES)
set_source_files_properties(${others} PROPERTIES UNITY_GROUP skeletons)
set_source_files_properties(${algorithms} PROPERTIES UNITY_GROUP algorithms)
set_target_properties(yoke_skeletons PROPERTIES UNITY_BUILD_MODE GROUP)
target_sources(yoke_skeletons PRIVATE ${algorithms})
include(${PROJECT_SOURCE_DIR}/cmake/cub.cmake)

target_link_libraries(yoke_skeletons PRIVATE TBB::tbb pugixml::pugixml hwy::hwy_contrib)
yoke_embed(yoke_skeletons
  src/algorithms/kernels/compact.cl
  src/algorithms/kernels/eight.cl
  src/algorithms/kernels/groups.cl
  src/algorithms/kernels/histogram.cl
  src/algorithms/kernels/mark.cl
  src/algorithms/kernels/marks.cl
  src/algorithms/kernels/merge.cl
  src/algorithms/kernels/radix.cl
  src/algorithms/kernels/scatter.cl
  src/algorithms/kernels/segments.cl
  src/algorithms/kernels/select_cuda.cl
  src/data/kernels/map.cl
  src/data/kernels/product.cl
  src/data/kernels/reduce.cl
  src/data/kernels/scan.cl
  src/data/kernels/scan_cuda.cl
  src/data/kernels/stencil_in_registers.cl
  src/data/kernels/stencil_in_steps.cl
  src/data/kernels/stencil_in_tiles.cl)

if(YOKE_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  find_package(cereal QUIET)
endif()
if(YOKE_WITH_MPI AND MPI_FOUND AND cereal_FOUND)
  message(STATUS "Yoke: yoke::mpi")
  yoke_floor(mpi ON skeletons SOURCES
    src/remote/dealer.cpp
    src/remote/packing.cpp
    src/remote/port.cpp
    src/remote/transport.cpp
    src/remote/ranks.cpp
    src/remote/remote_run.cpp
    src/remote/server.cpp
    src/remote/shares.cpp)
  target_link_libraries(yoke_mpi PUBLIC cereal::cereal MPI::MPI_CXX)
else()
  message(STATUS "Yoke: no yoke::mpi, which needs YOKE_WITH_MPI, Open MPI (libopenmpi-dev) and cereal (libcereal-dev)")
endif()
