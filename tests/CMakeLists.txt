find_package(GTest QUIET)
if(NOT GTest_FOUND)
  include(FetchContent)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON SYSTEM)
  set(INSTALL_GTEST OFF)
  FetchContent_MakeAvailable(googletest)
endif()
include(GoogleTest)

# Makes each GoogleTest test of <name>_emulated a test of its own, <name>.<Suite>.<Test>.<run>. The arguments
# that follow are test properties and their values.
function(cuguard_discover_tests name run)
  gtest_discover_tests(${name}_emulated TEST_PREFIX ${name}. TEST_SUFFIX .${run} NO_PRETTY_TYPES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS emulated ${ARGN})
  add_dependencies(emulated_tests ${name}_emulated)
endfunction()

# A GoogleTest program, from one source for the GPU in both modes and for the emulator. A GPU variant is a
# single test, because starting CUDA is slow. The arguments are the sources, then those of cuguard_add_variants,
# and EMULATED_PROPERTIES for the emulated tests.
function(cuguard_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;VARIANTS;EMULATED_PROPERTIES")
  cuguard_add_variants(${name} SOURCES ${arg_UNPARSED_ARGUMENTS} VARIANTS ${arg_VARIANTS}
                       LIBRARIES ${arg_LIBRARIES} GTest::gtest)
  foreach(variant checked release emulated)
    if(TARGET ${name}_${variant})
      target_link_libraries(${name}_${variant} PRIVATE suite_main_${variant})
    endif()
  endforeach()
  cuguard_test_gpu_variants(${name})
  # Where they cannot run, one release suite shows that the headers build so. The `gpu` preset builds them all.
  if(no_gpu AND TARGET ${name}_release AND NOT name STREQUAL "library")
    set_target_properties(${name}_release PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(TARGET ${name}_emulated)
    cuguard_discover_tests(${name} emulated ${arg_EMULATED_PROPERTIES})
  endif()
endfunction()

# Runs an emulated suite again with kernels that trust `launch`, as they do on a GPU.
function(cuguard_also_trust_launch name)
  target_compile_definitions(${name}_emulated PRIVATE CUGUARD_DETAIL_TRUST_VARIABLE="TRUST_LAUNCH")
  cuguard_discover_tests(${name} trusting ENVIRONMENT TRUST_LAUNCH=1)
endfunction()

# The `main` of every suite, compiled once for each variant.
cuguard_add_emulated_library(suite_main_emulated OBJECT support/main.cpp)
foreach(variant checked release)
  add_library(suite_main_${variant} OBJECT support/main.cpp)
  target_link_libraries(suite_main_${variant} PRIVATE cuguard::core)
  target_compile_definitions(suite_main_${variant} PRIVATE CUGUARD_CHECKS=$<STREQUAL:${variant},checked>)
endforeach()
foreach(variant checked release emulated)
  target_link_libraries(suite_main_${variant} PRIVATE GTest::gtest)
  target_include_directories(suite_main_${variant} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_subdirectory(accesses)
add_subdirectory(catalogue)
add_subdirectory(codegen)
add_subdirectory(compatibility)
add_subdirectory(compile_fail)
add_subdirectory(configurations)
add_subdirectory(conformance)
add_subdirectory(containers)
add_subdirectory(devices)
add_subdirectory(docs)
add_subdirectory(emulator)
add_subdirectory(framework)
add_subdirectory(hard_use)
add_subdirectory(headers)
add_subdirectory(interop)
add_subdirectory(layers)
add_subdirectory(library)
add_subdirectory(model)
add_subdirectory(package)
add_subdirectory(promises)
add_subdirectory(race_model)
add_subdirectory(rewriter)
add_subdirectory(shortcuts)
add_subdirectory(tools)
add_subdirectory(unported)
add_subdirectory(../examples/testing recipe)
