# Shaders need only headers to build, since their libraries are loaded when a model first runs one.
option(YOKE_WITH_SHADERS "Run flow-models in GLSL and HLSL if the headers of EGL, OpenGL and SPIRV-Cross are found" ON)
if(YOKE_WITH_SHADERS)
  find_path(YOKE_EGL_INCLUDE_DIR EGL/eglext.h)
  find_path(YOKE_OPENGL_INCLUDE_DIR GL/glcorearb.h)
  find_path(YOKE_SPIRV_CROSS_INCLUDE_DIR spirv_cross/spirv_cross_c.h)
endif()

if(NOT (YOKE_WITH_SHADERS AND YOKE_EGL_INCLUDE_DIR AND YOKE_OPENGL_INCLUDE_DIR))
  message(NOTICE "Yoke: shaders are left out (they need YOKE_WITH_SHADERS, libegl-dev and libgl-dev)")
  target_sources(yoke_core PRIVATE src/shaders/absent.cpp)
  return()
endif()

set(YOKE_HAS_SHADERS ON PARENT_SCOPE)
target_include_directories(yoke_core SYSTEM PRIVATE ${YOKE_EGL_INCLUDE_DIR} ${YOKE_OPENGL_INCLUDE_DIR})
target_sources(yoke_core PRIVATE
  src/shaders/api.cpp
  src/shaders/choice.cpp
  src/shaders/drawing.cpp
  src/shaders/fragment.cpp
  src/shaders/globals.cpp
  src/shaders/glsl.cpp
  src/shaders/program.cpp
  src/shaders/renderer.cpp
  src/shaders/shader.cpp
  src/shaders/uniforms.cpp)
if(YOKE_SPIRV_CROSS_INCLUDE_DIR)
  message(STATUS "Yoke: shaders in GLSL and HLSL")
  target_include_directories(yoke_core SYSTEM PRIVATE ${YOKE_SPIRV_CROSS_INCLUDE_DIR})
  target_sources(yoke_core PRIVATE src/shaders/hlsl.cpp src/shaders/hlsl_arithmetic.cpp src/shaders/hlsl_effects.cpp)
else()
  message(NOTICE "Yoke: shaders in GLSL, but not in HLSL (which needs libspirv-cross-c-shared-dev)")
  target_sources(yoke_core PRIVATE src/shaders/hlsl_absent.cpp)
endif()
