# A user's project. It fetches Yoke from YOKE_URL if that is given, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.22)
project(adopter LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(YOKE_URL)
  include(FetchContent)
  FetchContent_Declare(yoke GIT_REPOSITORY ${YOKE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(yoke)
else()
  find_package(yoke 0.1 REQUIRED OPTIONAL_COMPONENTS mpi) # as a project of the first release asks
endif()

add_executable(pi pi.cpp)
target_link_libraries(pi PRIVATE yoke::yoke)

if(TARGET yoke::mpi)
  add_executable(primes primes.cpp)
  target_link_libraries(primes PRIVATE yoke::mpi)
endif()
