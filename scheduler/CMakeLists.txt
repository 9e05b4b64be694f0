# Who does which part.
yoke_floor(scheduler ON profiler SOURCES
  src/copy_costs.cpp
  src/crew.cpp
  src/divide.cpp
  src/engine.cpp
  src/engine_stations.cpp
  src/gpu_start.cpp
  src/job_size.cpp
  src/pass_advisor.cpp
  src/pass_policy.cpp
  src/planner.cpp
  src/policy.cpp
  src/scout.cpp
  src/workshop.cpp)
