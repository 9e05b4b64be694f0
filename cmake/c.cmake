# Skeletons for C: the engine's C interface, the package yoke-c, and whether there is a `yoke cc`.
set(c_folder ${PROJECT_SOURCE_DIR}/skeletons/src/c)
set(c_sources chain.cpp chain_loop.cpp interface.cpp passes.cpp)
list(TRANSFORM c_sources PREPEND ${c_folder}/)
add_library(yoke_c STATIC ${c_sources})
add_library(yoke::c ALIAS yoke_c)
set_target_properties(yoke_c PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME c)
target_include_directories(yoke_c PRIVATE ${PROJECT_SOURCE_DIR}/skeletons/src)
target_link_libraries(yoke_c PUBLIC yoke::yoke PRIVATE fmt::fmt)
yoke_strict(yoke_c)

# What `yoke cc` links, and other languages load: that, with the floors below it.
# The headers and the library lie around the build folder's `yoke` as they do around an installed one.
add_library(yoke_c_shared SHARED ${c_folder}/shared.cpp)
target_link_libraries(yoke_c_shared PRIVATE yoke_c)
target_link_options(yoke_c_shared PRIVATE LINKER:--version-script=${c_folder}/exports.map
  LINKER:--undefined=yoke_map LINKER:--undefined=yoke_exp_double LINKER:--gc-sections)
set_target_properties(yoke_c_shared PROPERTIES OUTPUT_NAME yoke-c LINK_DEPENDS ${c_folder}/exports.map
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT YOKE_INSTALL)
  set_target_properties(yoke_c yoke_c_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

file(GLOB_RECURSE c_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/skeletons/include
  ${PROJECT_SOURCE_DIR}/skeletons/include/*.h)
foreach(header IN LISTS c_headers)
  configure_file(skeletons/include/${header} ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/${header} COPYONLY)
endforeach()

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/yoke-c.pc.in ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/pkgconfig/yoke-c.pc @ONLY)

if(YOKE_WITH_CC AND (YOKE_BUILD_APPS OR YOKE_BUILD_TESTS))
  set(llvm_folders 19 20 21 22 18 17)
  list(TRANSFORM llvm_folders PREPEND /usr/lib/llvm-)
  find_path(YOKE_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include)
  find_library(YOKE_LIBCLANG clang HINTS ${YOKE_LIBCLANG_INCLUDE_DIR}/../lib)
  if(YOKE_LIBCLANG_INCLUDE_DIR AND YOKE_LIBCLANG)
    # libclang tells an operator's kind from version 17 on.
    file(STRINGS ${YOKE_LIBCLANG_INCLUDE_DIR}/clang-c/Index.h tells_operators REGEX clang_getCursorUnaryOperatorKind)
  endif()
endif()
if(tells_operators)
  message(STATUS "Yoke: yoke cc, with ${YOKE_LIBCLANG}")
  set(YOKE_HAS_CC ON)
  string(REGEX MATCH "llvm(-[0-9]+)" llvm_folder ${YOKE_LIBCLANG_INCLUDE_DIR})
  set(YOKE_LIBCLANG_PACKAGE libclang1${CMAKE_MATCH_1})
elseif(YOKE_BUILD_APPS OR YOKE_BUILD_TESTS)
  message(NOTICE "Yoke: yoke cc is left out (it needs YOKE_WITH_CC and libclang 17 or later, as in libclang-19-dev)")
endif()

# yoke_cc_output(OUTPUT SOURCE [WORD...]): a rule by which `yoke cc` builds a program, or with -c an object.
# The lint preset links no `yoke`, and its linker's launcher leaves this out too.
function(yoke_cc_output output source)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_CXX_LINKER_LAUNCHER} $<TARGET_FILE:yoke_command> cc ${yoke_c_warnings} -O2 ${ARGN} -MD -MF ${output}.d ${source} -o ${output}
    DEPENDS yoke_command ${source} DEPFILE ${output}.d VERBATIM)
endfunction()

# yoke_c_program(NAME SOURCE [WORD...]): a target for bin/NAME, by `yoke cc`, and bin/NAME_sequential, by `cc`.
function(yoke_c_program name source)
  cmake_path(ABSOLUTE_PATH source)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
  yoke_cc_output(${program} ${source} ${ARGN})
  add_custom_command(OUTPUT ${program}_sequential
    COMMAND cc ${yoke_c_warnings} -O2 -I${PROJECT_SOURCE_DIR}/skeletons/include/yoke/c ${ARGN} ${source} -lm -o ${program}_sequential
    DEPENDS ${program} VERBATIM)
  add_custom_target(${name}_builds ALL DEPENDS ${program} ${program}_sequential)
endfunction()

set(yoke_c_warnings -std=c99 -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
if(YOKE_WARNINGS_AS_ERRORS)
  list(APPEND yoke_c_warnings -Werror)
endif()
