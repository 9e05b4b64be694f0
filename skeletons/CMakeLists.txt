# What users compose.
yoke_floor(skeletons ON scheduler SOURCES
  src/data/automatic.cpp
  src/data/cores.cpp
  src/data/device_code.cpp
  src/data/job.cpp
  src/data/kernels.cpp
  src/data/kinds.cpp
  src/data/parts.cpp
  src/data/scan.cpp
  src/data/stencil.cpp
  src/data/together.cpp
  src/hybrid/checks.cpp
  src/hybrid/identity.cpp
  src/hybrid/offload.cpp
  src/stream/admission.cpp
  src/stream/batch.cpp
  src/stream/feeder.cpp
  src/stream/flow.cpp
  src/stream/graph.cpp
  src/stream/inlet.cpp
  src/stream/meters.cpp
  src/stream/oversight.cpp
  src/stream/run_scope.cpp
  src/stream/side_thread.cpp)
target_link_libraries(yoke_skeletons PRIVATE TBB::tbb)
yoke_embed(yoke_skeletons
  src/data/kernels/expression.cl
  src/data/kernels/fold.cl
  src/data/kernels/fold_columns.cl
  src/data/kernels/map.cl
  src/data/kernels/scan.cl
  src/data/kernels/scan_cuda.cl
  src/data/kernels/stencil.cl
  src/data/kernels/tie.cl)
