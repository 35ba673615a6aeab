# Assembles PTX for ARCHITECTURE, and checks that each of its EXPECTED kernels can launch with 1024 threads.
cmake_minimum_required(VERSION 3.25)
set(limit 64)  # A block has 65,536 registers.

execute_process(COMMAND "${PTXAS}" --verbose --gpu-name ${ARCHITECTURE} --output-file registers.cubin "${PTX}"
  ERROR_VARIABLE usage ECHO_ERROR_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "entry function '[^']+'|Used [0-9]+ registers" facts "${usage}")

set(found 0)
foreach(fact IN LISTS facts)
  if(fact MATCHES "'(.+)'")
    set(kernel ${CMAKE_MATCH_1})
  elseif(fact MATCHES "([0-9]+)")
    math(EXPR found "${found} + 1")
    if(CMAKE_MATCH_1 GREATER limit)
      message(SEND_ERROR "${kernel} needs ${CMAKE_MATCH_1} registers, more than ${limit}")
    endif()
  endif()
endforeach()
if(NOT found EQUAL EXPECTED)
  message(FATAL_ERROR "Expected ${EXPECTED} kernels, but found ${found}")
endif()
