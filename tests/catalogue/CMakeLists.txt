# One test for each mistake in docs/checks.md that compiles. The others are in ../compile_fail.
cuguard_add_suite(catalogue
  bounds_test.cu
  launches_test.cu
  layouts_test.cu
  lifetime_test.cu
  memory_space_test.cu
  order_test.cu
  silent_test.cu
  sizes_test.cu
  stale_test.cu
  unallocated_test.cu
  unwritten_test.cu)
cuguard_also_trust_launch(catalogue)

if(NOT has_nvcc)
  return()
endif()

# Its kernel is compiled for a GPU that is not the one present.
add_executable(wrong_architecture wrong_architecture.cu)
target_link_libraries(wrong_architecture PRIVATE cuguard::cuguard)
if(CMAKE_CUDA_ARCHITECTURES MATCHES "^(75|native|all)")
  set_target_properties(wrong_architecture PROPERTIES CUDA_ARCHITECTURES 87-real)
else()
  set_target_properties(wrong_architecture PROPERTIES CUDA_ARCHITECTURES 75-real)
endif()
cuguard_add_gpu_test(catalogue.row33_no_code_for_this_gpu $<TARGET_FILE:wrong_architecture> "-arch=sm_")
add_test(NAME catalogue.row33_no_gpu COMMAND wrong_architecture cuguard_add_emulated_executable)
set_tests_properties(catalogue.row33_no_gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
