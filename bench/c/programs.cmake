# The C programs are an object that `yoke cc` makes, so that they run in one process with their peers.
if(YOKE_HAS_CC)
  set(c_object ${CMAKE_CURRENT_BINARY_DIR}/c_programs.o)
  yoke_cc_output(${c_object} c/programs.c -c -I${PROJECT_SOURCE_DIR}/apps)
  target_sources(yoke_bench PRIVATE c/against_cpp.cpp ${c_object})
  set_property(SOURCE c/against_cpp.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # its portable names are another's too
  target_link_libraries(yoke_bench PRIVATE yoke::c)
else()
  target_sources(yoke_bench PRIVATE c/absent.cpp)
endif()
