# Checks cuguard_emulate_target, cuguard-nvcc and the three forms of CUGUARD_EMULATOR_CHECKS:
#
#   cmake -DPREFIX=<cuguard's package> -DTOOLKIT=<CUDA Toolkit> -DWORK=<scratch directory>
#         [-DOPTIONS=<more for each configuration>] -P check.cmake
cmake_minimum_required(VERSION 3.25)
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(configure "${CMAKE_COMMAND}" --no-warn-unused-cli -S "${here}" -B "${WORK}" "-DCMAKE_PREFIX_PATH=${PREFIX}"
              "-DCUDAToolkit_ROOT=${TOOLKIT}" ${OPTIONS})
set(build "${CMAKE_COMMAND}" --build "${WORK}" --target)
set(failure "[1-9][0-9]*")

# Runs a command, whose exit status must match a regular expression.
function(expect wanted)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WORK}" TIMEOUT 300
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status MATCHES "^${wanted}$")
    message(FATAL_ERROR "${ARGN}\nended with ${status}, not ${wanted}\n${output}")
  endif()
endfunction()

expect(0 ${configure})
expect(0 ${build} twin unported)
expect(3 ./twin)
expect(3 env CUGUARD_EMULATOR_CHECKS=on ./twin)
expect(0 env CUGUARD_EMULATOR_CHECKS=off ./twin)

expect(0 grep kernels.cu kernels.d)
expect(0 ./watched)
expect(${failure} ./watched overrun)
expect(${failure} env CUGUARD_WARNINGS=error ./watched)
expect(0 "${PREFIX}/bin/cuguard-nvcc" -DCUGUARD_EMULATOR_CHECKS=0 -DBLOCKS=2 "${here}/kernels.cu" unported.o -o unwatched)
expect(0 env CUGUARD_WARNINGS=error ./unwatched)

expect(0 ${configure} -DCUGUARD_EMULATOR_CHECKS=OFF)
expect(0 ${build} twin)
expect(0 ./twin)
