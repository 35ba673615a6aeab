# Tests of what nvcc generates. They need no GPU.
add_library(lines_ptx OBJECT lines.cu)
set_target_properties(lines_ptx PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
target_compile_definitions(lines_ptx PRIVATE CUGUARD_CHECKS=1)
target_link_libraries(lines_ptx PRIVATE cuguard::core)
add_test(NAME codegen.lines_are_the_users
  COMMAND ${CMAKE_COMMAND} -DPTX=$<TARGET_OBJECTS:lines_ptx> -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/lines.cu
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_lines.cmake)

add_library(loops_ptx OBJECT loops.cu)
target_compile_definitions(loops_ptx PRIVATE CUGUARD_CHECKS=1)
add_library(twins_ptx OBJECT twins.cu)
target_compile_definitions(twins_ptx PRIVATE CUGUARD_CHECKS=0)
add_library(registers_ptx OBJECT registers.cu)
target_compile_definitions(registers_ptx PRIVATE CUGUARD_CHECKS=1)
foreach(target loops_ptx twins_ptx registers_ptx)
  set_target_properties(${target} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_link_libraries(${target} PRIVATE cuguard::core)
endforeach()

set(assembler -DPTXAS=${CUDAToolkit_BIN_DIR}/ptxas -DARCHITECTURE=sm_90)
add_test(NAME codegen.release_kernels_equal_their_raw_twins
  COMMAND ${CMAKE_COMMAND} ${assembler} -DREADELF=${CMAKE_READELF} -DPTX=$<TARGET_OBJECTS:twins_ptx> -DEXPECTED=32
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_twins.cmake)
# The count includes the library's own kernel.
add_test(NAME codegen.checked_kernels_fit_1024_threads
  COMMAND ${CMAKE_COMMAND} ${assembler} -DPTX=$<TARGET_OBJECTS:registers_ptx> -DEXPECTED=25
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_registers.cmake)
add_test(NAME codegen.loops_over_rows_and_columns_have_no_checks
  COMMAND ${CMAKE_COMMAND} -DPTX=$<TARGET_OBJECTS:loops_ptx> -DEXPECTED=3
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_loops.cmake)
