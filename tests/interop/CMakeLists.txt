# g++ raises this inside CUB's scans, whatever the iterator.
add_compile_options($<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wno-maybe-uninitialized>)

# Few files, because nvcc is slow on Thrust and CUB.
cuguard_add_suite(thrust thrust_test.cu)

cuguard_add_suite(cccl cccl_test.cu)
if(has_nvcc AND TARGET CUDA::cublas)
  foreach(target cccl_checked cccl_release)
    target_link_libraries(${target} PRIVATE CUDA::cublas)
    target_compile_definitions(${target} PRIVATE WITH_CUBLAS)
  endforeach()
endif()

# Thrust's device_reference binds a reference to a null pointer.
target_compile_options(thrust_emulated PRIVATE -fno-sanitize=null)
# CUB under-aligns the storage of its scans.
target_compile_options(cccl_emulated PRIVATE -fno-sanitize=alignment)
