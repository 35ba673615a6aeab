# The public headers compile without warnings. Each compiler takes every header alone in one standard and
# mode, and all of them together in the other standard and mode.
function(add_header_test compiler_name compiler standard checks grouping)
  set(name headers.${compiler_name}.c++${standard}.${grouping})
  add_test(NAME ${name}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${grouping} "${compiler}" -std=c++${standard}
            -DCUGUARD_CHECKS=${checks} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS headers TIMEOUT 600)
endfunction()

set(toolkit "${_cuguard_cuda_include}")
set(host -x c++ -fsyntax-only -Wall -Wextra -Wconversion -Wshadow -Werror
         -isystem "${toolkit}/cccl" -isystem "${toolkit}")
set(cuda -x cu -c -arch=compute_75 -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Wconversion,-Wshadow,-Werror
         -isystem "${toolkit}/cccl" -isystem "${toolkit}")
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND cuda "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

add_header_test(g++ g++ 17 0 alone ${host})
add_header_test(g++ g++ 20 1 together ${host})
add_header_test(clang++ clang++ 20 1 alone ${host})
add_header_test(clang++ clang++ 17 0 together ${host})
if(has_nvcc)
  add_header_test(nvcc "${CMAKE_CUDA_COMPILER}" 17 1 alone ${cuda})
  add_header_test(nvcc "${CMAKE_CUDA_COMPILER}" 20 0 together ${cuda})
endif()

math(EXPR version "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
add_test(NAME headers.version
  COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 -E -o /dev/null "-I${PROJECT_SOURCE_DIR}/include" -isystem "${toolkit}"
          -DPROJECT_VERSION=${version} "${CMAKE_CURRENT_SOURCE_DIR}/version.cpp")
set_tests_properties(headers.version PROPERTIES LABELS headers)
