find_package(GTest QUIET)
if(NOT GTest_FOUND)
  include(FetchContent)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON SYSTEM)
  set(INSTALL_GTEST OFF)
  FetchContent_MakeAvailable(googletest)
endif()

# A GoogleTest program, from one source for the GPU in both modes and for the emulator.
function(cuguard_add_suite name)
  cuguard_add_tested_variants(${name} SOURCES ${PROJECT_SOURCE_DIR}/tests/support/main.cpp ${ARGN})
  foreach(target ${name}_checked ${name}_release ${name}_emulated)
    if(TARGET ${target})
      target_link_libraries(${target} PRIVATE GTest::gtest)
      target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    endif()
  endforeach()
endfunction()

add_subdirectory(catalogue)
add_subdirectory(emulator)
add_subdirectory(library)
