# The ways in for code that knows nothing of cuguard: cuguard-nvcc and cuguard_emulate_target.
# The programs are built with none of this build's flags, so they could not link a sanitized library.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
  return()
endif()

set(environment
  "CMAKE=${CMAKE_COMMAND}" "CONFIG=$<CONFIG>" "BUILD=${PROJECT_BINARY_DIR}" "CXX=${CMAKE_CXX_COMPILER}"
  "DRIVER=$<TARGET_FILE:cuguard_nvcc>" "REAL_NVCC=${CMAKE_CUDA_COMPILER}" "TOOLKIT=${toolkit_root}"
  "CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER}")

function(add_checks label)
  foreach(check IN LISTS ARGN)
    add_test(NAME unported.${check} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check})
    set_tests_properties(unported.${check} PROPERTIES
      ENVIRONMENT "${environment};WORK=${CMAKE_CURRENT_BINARY_DIR}/${check}" LABELS ${label} TIMEOUT 600)
  endforeach()
endfunction()

add_checks(emulated options mistakes makefile shared_library libraries library_headers users_lines)
add_dependencies(emulated_tests cuguard_nvcc)
# These run nvcc, or install the package.
if(NOT has_nvcc)
  return()
endif()
add_checks(package nvcc_kernels)
if(CUGUARD_INSTALL)
  add_checks(package installed twin twin_mistakes)
  set_tests_properties(unported.installed unported.twin unported.twin_mistakes PROPERTIES RESOURCE_LOCK manifest)
endif()
