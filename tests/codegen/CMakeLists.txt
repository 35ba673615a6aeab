# Tests of what nvcc generates. They need no GPU.
add_library(lines_ptx OBJECT lines.cu)
set_target_properties(lines_ptx PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
target_compile_definitions(lines_ptx PRIVATE CUGUARD_CHECKS=1)
target_link_libraries(lines_ptx PRIVATE cuguard::core)
add_test(NAME codegen_lines_are_the_users
  COMMAND ${CMAKE_COMMAND} -DPTX=$<TARGET_OBJECTS:lines_ptx> -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/lines.cu
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_lines.cmake)
