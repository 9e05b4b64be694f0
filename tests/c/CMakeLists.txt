# Skeletons for C: the interface, and programs that are built both by `yoke cc` and with the macros alone.
test_group(c cc_command_test.cpp interface_test.cpp programs_test.cpp)
target_link_libraries(yoke_c_tests PRIVATE yoke::c)

if(YOKE_HAS_CC)
  set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/c.md)
  yoke_c_program(yoke_test_c_calls programs/calls.c)
  yoke_c_program(yoke_test_c_language programs/language.c ${programs}/helper.c -DFROM_THE_COMMAND_LINE=3
    -Wno-float-conversion)
  yoke_cc_output(${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yoke_test_c_fusion programs/fusion.c)
  add_custom_target(yoke_test_c_fusion_builds DEPENDS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yoke_test_c_fusion)
  add_dependencies(yoke_tests yoke_test_c_calls_builds yoke_test_c_fusion_builds yoke_test_c_language_builds)
endif()

# The macros draw no warning from clang either. PoCL brings one with it.
find_program(YOKE_CLANG NAMES clang clang-22 clang-19 clang-15)
if(YOKE_CLANG)
  add_test(NAME c_macros_under_clang COMMAND ${YOKE_CLANG} ${yoke_c_warnings} -Werror -Wcast-qual -fsyntax-only
    -I${PROJECT_SOURCE_DIR}/skeletons/include/yoke/c ${CMAKE_CURRENT_SOURCE_DIR}/programs/calls.c)
endif()

# Each block of C in the manual is part of an example that the tests run.
file(READ ${PROJECT_SOURCE_DIR}/docs/c.md rest)
file(READ ${PROJECT_SOURCE_DIR}/apps/examples/c/squares.c squares)
file(READ ${PROJECT_SOURCE_DIR}/apps/examples/c/nbody.h nbody)
while(rest MATCHES "```c\n([^`]*)```(.*)")
  set(rest "${CMAKE_MATCH_2}")
  string(FIND "${squares}${nbody}" "${CMAKE_MATCH_1}" place)
  if(place EQUAL -1)
    message(SEND_ERROR "This block of docs/c.md is in neither squares.c nor nbody.h:\n${CMAKE_MATCH_1}")
  endif()
endwhile()
