# `yoke cc`. Only libclang's headers are used here, since the command loads the library when it needs it.
if(YOKE_HAS_CC)
  add_library(yoke_cc STATIC calls.cpp command.cpp command_line.cpp expressions.cpp initialiser.cpp
    libclang.cpp library.cpp portable_text.cpp sites.cpp sources.cpp statements.cpp trial.cpp)
  file(REAL_PATH ${YOKE_LIBCLANG} libclang_file)
  target_include_directories(yoke_cc SYSTEM PRIVATE ${YOKE_LIBCLANG_INCLUDE_DIR})
  target_compile_definitions(yoke_cc PRIVATE
    YOKE_LIBCLANG_FILE="${libclang_file}" YOKE_LIBCLANG_PACKAGE="${YOKE_LIBCLANG_PACKAGE}"
    YOKE_INCLUDE_FOLDER="${CMAKE_INSTALL_INCLUDEDIR}" YOKE_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
  yoke_embed(yoke_cc loops.h)
  add_dependencies(yoke_command yoke_c_shared)
else()
  add_library(yoke_cc STATIC absent.cpp)
endif()
target_include_directories(yoke_cc PUBLIC ..)
target_link_libraries(yoke_cc PRIVATE yoke::core fmt::fmt ${CMAKE_DL_LIBS})
yoke_strict(yoke_cc LIGHT)
target_link_libraries(yoke_apps PRIVATE yoke_cc)
