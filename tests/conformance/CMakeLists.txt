# Plain CUDA with no cuguard in it: the same source and the same expectations, on a card and on the emulator.
file(GLOB sources CONFIGURE_DEPENDS *_test.cu)
if(NOT sources)
  return()
endif()

cuguard_add_emulated_executable(conformance_emulated ${sources})
target_link_libraries(conformance_emulated PRIVATE GTest::gtest_main)
cuguard_discover_tests(conformance emulated)
# Thrust's device_reference binds a reference to a null pointer, and CUB under-aligns the storage of its scans.
target_compile_options(conformance_emulated PRIVATE -fno-sanitize=null,alignment)

if(NOT has_nvcc)
  return()
endif()

# On a card the tests of cuBLAS need that library, so they are a program of their own.
list(FILTER sources EXCLUDE REGEX "/cublas_test\\.cu$")
if(TARGET CUDA::cublas)
  add_executable(conformance_cublas_gpu cublas_test.cu)
  target_link_libraries(conformance_cublas_gpu PRIVATE GTest::gtest_main CUDA::cublas CUDA::cublasLt)
  cuguard_add_gpu_test(conformance.cublas.gpu $<TARGET_FILE:conformance_cublas_gpu>)
endif()

add_executable(conformance_gpu ${sources})
target_link_libraries(conformance_gpu PRIVATE GTest::gtest_main)
# g++ raises those warnings inside CUB's scans and the toolkit's barriers.
target_compile_options(conformance_gpu PRIVATE --extended-lambda -Xcompiler=-Wno-maybe-uninitialized,-Wno-shadow)
cuguard_add_gpu_test(conformance.gpu $<TARGET_FILE:conformance_gpu>)
# Merely compiling it would check nothing of cuguard's. The `gpu` preset builds it anywhere.
if(no_gpu)
  set_target_properties(conformance_gpu PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
