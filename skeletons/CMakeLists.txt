# What users compose.
yoke_floor(skeletons ON scheduler SOURCES
  src/hybrid/checks.cpp
  src/hybrid/offload.cpp
  src/stream/admission.cpp
  src/stream/flow.cpp
  src/stream/graph.cpp
  src/stream/run_scope.cpp
  src/stream/side_thread.cpp)
target_link_libraries(yoke_skeletons PRIVATE TBB::tbb)
