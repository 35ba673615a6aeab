# Each release has a frozen folder here, which uses all of its public interface, and a list of that folder's
# checksums. CONTRIBUTING.md says how to add one.
set(releases 1.0 1.1)

# Frozen files cannot be mended for the warnings of a later compiler.
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)

# A project outside this build has none of its flags, so it could not link a sanitized library.
if(CUGUARD_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
  add_test(NAME compatibility.install
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --config $<CONFIG> --prefix ${prefix})
  set_tests_properties(compatibility.install PROPERTIES FIXTURES_SETUP package RESOURCE_LOCK manifest)

  set(options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER})
  if(googletest_SOURCE_DIR)
    list(APPEND options -DFETCHCONTENT_SOURCE_DIR_GOOGLETEST=${googletest_SOURCE_DIR})
  endif()
  # The checks expect one configuration for each build directory.
  if(CMAKE_GENERATOR STREQUAL "Ninja")
    list(APPEND options -GNinja)
  else()
    list(APPEND options "-GUnix Makefiles")
  endif()
endif()

foreach(release IN LISTS releases)
  set(name compatibility.${release})
  add_test(NAME ${name}.frozen COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_frozen.sh ${release})
  set_tests_properties(${name}.frozen PROPERTIES LABELS emulated)

  # The program of 1.0 enables CUDA and includes <cuguard/cccl.hpp>.
  if(release STREQUAL "1.0" AND (NOT has_nvcc OR _cuguard_cuda_version VERSION_LESS 12.6))
    continue()
  endif()

  add_subdirectory(${release})
  string(REPLACE . _ program uses_${release})
  cuguard_add_emulated_test(${name}.emulated ${program}_emulated)
  cuguard_add_gpu_test(${name}.checked $<TARGET_FILE:${program}_checked>)
  cuguard_add_gpu_test(${name}.release $<TARGET_FILE:${program}_release>)

  if(TEST compatibility.install)
    add_test(NAME ${name}.cmake_variables
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DPREFIX=${prefix} -DTOOLKIT=${toolkit_root}
              -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${release}.settings "-DOPTIONS=${options}"
              -P ${CMAKE_CURRENT_SOURCE_DIR}/${release}/settings/check.cmake)
    set_tests_properties(${name}.cmake_variables PROPERTIES FIXTURES_REQUIRED package LABELS package)
  endif()
endforeach()
