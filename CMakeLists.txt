cmake_minimum_required(VERSION 3.25)
project(cuguard VERSION 1.1.0 DESCRIPTION "Checked device memory for CUDA C++" LANGUAGES CXX)

set(CUGUARD_CHECKS "" CACHE STRING "ON or OFF for all that links cuguard; empty follows NDEBUG")
option(CUGUARD_INSTALL "Add cuguard to what `cmake --install` installs" ${PROJECT_IS_TOP_LEVEL})

include(cmake/cuguard-toolkit.cmake)
if(_cuguard_cuda_problem)
  message(FATAL_ERROR "${_cuguard_cuda_problem}")
endif()
find_package(Threads REQUIRED GLOBAL)
include(cmake/cuguard-emulator.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()

add_subdirectory(src)
include(cmake/cuguard-checks.cmake)
if(CUGUARD_UNITY_BUILD)
  foreach(target cuguard_core cuguard_emulator)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
    # In a batch, one file's local names meet the private names of another.
    target_compile_options(${target} PRIVATE -Wno-shadow)
  endforeach()
endif()

if(CUGUARD_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  option(CUGUARD_EXAMPLES_ONLY "Leave out the tests, which need GoogleTest" OFF)
  add_subdirectory(examples)
  if(NOT CUGUARD_EXAMPLES_ONLY)
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
  endif()
endif()
