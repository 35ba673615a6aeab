# Few files, because nvcc is slow on Thrust and CUB.
cuguard_add_suite(thrust thrust_test.cu)

cuguard_add_suite(cccl cccl_test.cu)
if(TARGET CUDA::cublas)
  foreach(target cccl_checked cccl_release)
    target_link_libraries(${target} PRIVATE CUDA::cublas)
    target_compile_definitions(${target} PRIVATE WITH_CUBLAS)
  endforeach()
endif()
