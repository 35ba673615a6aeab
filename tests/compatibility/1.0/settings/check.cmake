# Checks the CMake variables of 1.0:
#
#   cmake -DSOURCE=<cuguard's sources> -DPREFIX=<its package> -DTOOLKIT=<CUDA Toolkit> -DWORK=<scratch directory>
#         [-DOPTIONS=<more for each configuration>] -P check.cmake
cmake_minimum_required(VERSION 3.25)
file(REMOVE_RECURSE "${WORK}")
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(cmake "${CMAKE_COMMAND}" --no-warn-unused-cli -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DCUDAToolkit_ROOT=${TOOLKIT}"
          ${OPTIONS})

function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "${ARGN}\n${output}")
  endif()
endfunction()

function(expect file verb pattern)
  file(STRINGS "${WORK}/${file}" lines REGEX "${pattern}")
  if((verb STREQUAL "has" AND NOT lines) OR (verb STREQUAL "lacks" AND lines))
    message(FATAL_ERROR "expected that ${file} ${verb} ${pattern}")
  endif()
endfunction()

# CUGUARD_CHECKS, with the package.
function(expect_mode expected checks flags)
  run(${cmake} -S "${here}" -B "${WORK}/package" "-DCMAKE_PREFIX_PATH=${PREFIX}" -DCMAKE_BUILD_TYPE=
      -DEXPECTED=${expected} -DCUGUARD_CHECKS=${checks} -DCMAKE_CXX_FLAGS=${flags})
  foreach(program mode ${ARGN})
    run("${CMAKE_COMMAND}" --build "${WORK}/package" --target ${program})
    run("${WORK}/package/${program}")
  endforeach()
endfunction()
expect_mode(1 "" "")
expect_mode(0 "" -DNDEBUG)
expect_mode(1 ON -DNDEBUG)
expect_mode(0 OFF "" emulated)

# Inside another project.
set(inside ${cmake} -S "${here}" -B "${WORK}/inside" "-DSOURCE=${SOURCE}")
run(${inside} -DBUILD_TESTING=ON -DCUGUARD_WERROR=ON -DCUGUARD_CHECKS=OFF)
expect(inside/compile_commands.json has "CUGUARD_CHECKS=0.*mode\\.cpp")
expect(inside/compile_commands.json lacks "_test\\.cu| -Werror")
expect(inside/cuguard/cmake_install.cmake lacks "cuguard-config\\.cmake")
run(${inside} -DCUGUARD_INSTALL=ON)
expect(inside/cuguard/cmake_install.cmake has "cuguard-config\\.cmake")

# As the top-level project.
set(top ${cmake} -S "${SOURCE}" -B "${WORK}/top")
set(commands top/compile_commands.json)
run(${top} -DBUILD_TESTING=OFF)
expect(top/cmake_install.cmake has "cuguard-config\\.cmake")
expect(${commands} lacks "_test\\.cu|examples/CMakeFiles|examples/[a-z]+/CMakeFiles| -Werror")
run(${top} -DBUILD_TESTING=ON -DCUGUARD_EXAMPLES_ONLY=ON -DCUGUARD_WERROR=ON)
expect(${commands} has "examples/[a-z]+/CMakeFiles")
expect(${commands} has " -Werror")
expect(${commands} lacks "_test\\.cu|benchmarks/CMakeFiles")
run(${top} -DCUGUARD_EXAMPLES_ONLY=OFF -DCUGUARD_BENCHMARKS=OFF)
expect(${commands} has "_test\\.cu")
expect(${commands} lacks "benchmarks/CMakeFiles")

# The benchmarks need Google Benchmark, which the machine may lack.
execute_process(COMMAND ${top} -DCUGUARD_BENCHMARKS=ON RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
if(NOT failed)
  expect(${commands} has "benchmarks/CMakeFiles")
elseif(NOT errors MATCHES "benchmarkConfig\\.cmake")
  message(FATAL_ERROR "${errors}")
endif()
