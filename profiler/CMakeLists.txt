# What things cost.
yoke_floor(profiler ON core SOURCES
  src/cost_curve.cpp
  src/cost_model.cpp
  src/host_identity.cpp
  src/journal.cpp
  src/model_file.cpp
  src/model_store.cpp
  src/profile.cpp
  src/program_history.cpp
  src/recording.cpp
  src/timeline.cpp
  src/trace_text.cpp
  src/page/markup.cpp
  src/page/page_text.cpp
  src/page/picture.cpp)
yoke_embed(yoke_profiler src/page/style.css)

find_package(nlohmann_json REQUIRED)
target_link_libraries(yoke_profiler PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CMAKE_DL_LIBS})
target_link_options(yoke_profiler INTERFACE LINKER:--undefined=yoke_record_process)
