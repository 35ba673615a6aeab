# Each test builds and runs the outside project in project/, or one of its programs, as a user would.
# Those programs are built with none of this build's flags, so they could not link a sanitized library.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage" OR NOT CUGUARD_INSTALL)
  return()
endif()

set(environment
  "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}" "CONFIG=$<CONFIG>" "BUILD=${PROJECT_BINARY_DIR}"
  "CXX=${CMAKE_CXX_COMPILER}" "NVCC=${CMAKE_CUDA_COMPILER}" "CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER}"
  "TOOLKIT=${toolkit_root}" "HEADERS=${_cuguard_cuda_include}" "LIBDIR=${CMAKE_INSTALL_LIBDIR}" "UNITY=${CUGUARD_UNITY_BUILD}")

set(installing headers_alone wrong_headers makefile_emulated)
set(others library_alone fetched_with_headers_alone)
if(has_nvcc)
  list(APPEND installing installed archive nvcc_command makefile)
  list(APPEND others subdirectory fetched)
endif()

foreach(check IN LISTS installing others)
  add_test(NAME package.${check} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check})
  set_tests_properties(package.${check} PROPERTIES
    ENVIRONMENT "${environment};WORK=${CMAKE_CURRENT_BINARY_DIR}/${check}" LABELS package TIMEOUT 600)
endforeach()
# Installing and packing both write a manifest into the build directory.
list(TRANSFORM installing PREPEND package.)
set_tests_properties(${installing} PROPERTIES RESOURCE_LOCK manifest)
