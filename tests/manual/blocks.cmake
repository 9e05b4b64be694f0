# Makes each block of C++ in the README and the manual a file PAGE_N.inc, and insists that a test includes it.
#
# A fragment is copied as it is. A whole program goes into the namespace pages::PAGE_N, with its `int main()` as
# `void run()` and the `text` block that must follow it as `shown`. The README's program must be one of the examples,
# so it gives `shown` alone.
#
# A page that opens with an `sh` block and a `text` block also gives PAGE_command.inc, with `script` and `shown`.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB users CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp ${PROJECT_SOURCE_DIR}/apps/examples/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(manual_blocks ${CMAKE_CURRENT_BINARY_DIR}/manual)
set(output_block "\n\n```text\n([^`]*)```")

set(compiled "")
foreach(file IN LISTS users)
  file(READ ${file} text)
  string(APPEND compiled "${text}")
endforeach()

function(insist_on id wanted)
  string(FIND "${compiled}" "${wanted}" place)
  if(place EQUAL -1)
    message(SEND_ERROR "The manual's block ${id} is not tested. A test in tests/manual, or an example, must hold:\n${wanted}")
  endif()
endfunction()

# Writes ID.inc: the code's includes, and then the rest of it and its output in the namespace pages::ID.
function(write_example id code shown)
  string(REGEX MATCHALL "#include [^\n]*\n" includes "${code}")
  list(JOIN includes "" includes)
  string(REGEX REPLACE "#include [^\n]*\n" "" code "${code}")
  string(REPLACE "int main()" "void run()" code "${code}")
  file(CONFIGURE OUTPUT ${manual_blocks}/${id}.inc @ONLY CONTENT [[
@includes@
namespace pages::@id@ {
namespace {
@code@
constexpr const char* shown = R"page(@shown@)page";
}
}
]])
endfunction()

foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} rest)

  string(FIND "${rest}" "```" first_block)
  if(first_block GREATER -1)
    string(SUBSTRING "${rest}" ${first_block} -1 rest)
  endif()
  if(rest MATCHES "^```sh\n([^`]*)```${output_block}")
    write_example(${name}_command "constexpr const char* script = R\"page(${CMAKE_MATCH_1})page\";" "${CMAKE_MATCH_2}")
  endif()

  set(number 0)
  while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    set(block "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    set(id ${name}_${number})
    insist_on(${id} "#include \"${id}.inc\"")
    if(NOT block MATCHES "int main")
      file(CONFIGURE OUTPUT ${manual_blocks}/${id}.inc CONTENT "@block@" @ONLY)
    elseif(rest MATCHES "^${output_block}")
      if(name STREQUAL "README")
        insist_on(${id} "${block}")
        set(block "")
      endif()
      insist_on(${id} "pages::${id}::shown")
      write_example(${id} "${block}" "${CMAKE_MATCH_1}")
    else()
      message(SEND_ERROR "The manual's block ${id} is a whole program, so a `text` block with its output must follow it")
    endif()
  endwhile()
endforeach()

file(CONFIGURE OUTPUT ${manual_blocks}/docs_folder.inc CONTENT [[R"page(@PROJECT_SOURCE_DIR@/docs)page"]] @ONLY)
