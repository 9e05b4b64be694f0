# Who does which part.
yoke_floor(scheduler ON profiler SOURCES
  src/crew.cpp
  src/divide.cpp
  src/engine.cpp
  src/planner.cpp
  src/policy.cpp
  src/scout.cpp)
