# What things cost.
yoke_floor(profiler ON core SOURCES
  src/cost_model.cpp
  src/profile.cpp)
