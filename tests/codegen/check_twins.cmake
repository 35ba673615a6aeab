# Assembles PTX for ARCHITECTURE, and checks that each of its EXPECTED kernels over `x_views` has the machine
# code of that over `x_twin`.
cmake_minimum_required(VERSION 3.25)

function(read_elf result)
  execute_process(COMMAND "${READELF}" --wide ${ARGN} twins.cubin
    OUTPUT_VARIABLE output ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

execute_process(COMMAND "${PTXAS}" --gpu-name ${ARCHITECTURE} --output-file twins.cubin "${PTX}"
  COMMAND_ERROR_IS_FATAL ANY)
read_elf(headers --section-headers)
string(REGEX MATCHALL " \\.text\\.[A-Za-z0-9_]+" sections "${headers}")

set(kernels)
foreach(section IN LISTS sections)
  if(NOT section MATCHES "^ (\\.text\\._ZN7kernels[0-9]+([a-z0-9_]+)INS_[0-9]+([a-z_]+)_(views|twin)E.*)")
    message(FATAL_ERROR "This function was not inlined:${section}")
  endif()
  set(kernel ${CMAKE_MATCH_2}/${CMAKE_MATCH_3})
  set(side ${CMAKE_MATCH_4})
  list(APPEND kernels ${kernel})
  read_elf(dump --hex-dump=${CMAKE_MATCH_1})
  string(REGEX MATCHALL "0x[0-9a-f]+( [0-9a-f]+)+" ${side}/${kernel} "${dump}")
endforeach()

list(REMOVE_DUPLICATES kernels)
list(LENGTH kernels found)
if(NOT found EQUAL EXPECTED)
  message(SEND_ERROR "Expected ${EXPECTED} kernels, but found ${found}: ${kernels}")
endif()

foreach(kernel IN LISTS kernels)
  list(LENGTH views/${kernel} length)
  list(LENGTH twin/${kernel} raw_length)
  if(length EQUAL 0 OR NOT "${views/${kernel}}" STREQUAL "${twin/${kernel}}")
    message(SEND_ERROR "${kernel} differs from its raw twin: ${length} instructions against ${raw_length}")
  endif()
endforeach()
