# Mistakes that must not compile. To add one, put this in a .cu file here; the #else part is optional:
#
#   #ifdef NAME_OF_THE_MISTAKE  // error: a regular expression for the compiler's first error
#     the wrong line;
#   #else
#     what to write instead;
#   #endif
#
# Each file is also compiled with no mistake switched on, as the twin of all its cases.
set(includes -I${PROJECT_SOURCE_DIR}/include)
set(variants emulated)
if(has_nvcc)
  list(APPEND variants checked release)
endif()

# With -c, nvcc runs its host front end first and stops there on an error, as it does for a user.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 --extended-lambda ${includes})
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND nvcc -ccbin ${CMAKE_CUDA_HOST_COMPILER})
endif()
set(compiler_checked ${nvcc} -DCUGUARD_CHECKS=1)
set(compiler_release ${nvcc} -DCUGUARD_CHECKS=0)
set(compiler_emulated $<TARGET_FILE:cuguard::rewriter> ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only
                      -DCUGUARD_EMULATOR ${includes} -isystem${_cuguard_cuda_include})

# An empty `mistake` stands for the twin.
function(add_compile_tests name source mistake)
  foreach(variant IN LISTS variants)
    set(test compile_fail.${name}.${variant})
    add_test(NAME ${test} COMMAND ${CMAKE_COMMAND}
      "-DCOMPILER=${compiler_${variant}}"
      -DREWRITER=$<$<STREQUAL:${variant},emulated>:$<TARGET_FILE:cuguard::rewriter>>
      -DSOURCE=${source} -DMISTAKE=${mistake} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}.${variant}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
    set_tests_properties(${test} PROPERTIES LABELS compile_fail ENVIRONMENT LC_ALL=C)
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source STEM topic)
  add_compile_tests(${topic}.twin ${source} "")

  file(READ ${source} text)
  string(REGEX MATCHALL "#ifdef [A-Z0-9_]+" switches "${text}")
  foreach(switch IN LISTS switches)
    string(REPLACE "#ifdef " "" mistake ${switch})
    string(TOLOWER ${mistake} name)
    add_compile_tests(${topic}.${name} ${source} ${mistake})
  endforeach()
endforeach()
