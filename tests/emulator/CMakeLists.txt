cuguard_add_emulated_library(emulator_test_module SHARED module.cu)
target_compile_definitions(emulator_test_module PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)

cuguard_add_emulated_executable(emulator_emulated
  kernels_test.cu
  language_test.cu
  launch_syntax_test.cu
  machine_test.cu
  runtime_calls_test.cu
  runtime_test.cu
  waiting_test.cu)
target_link_libraries(emulator_emulated PRIVATE emulator_test_module GTest::gtest_main)
cuguard_discover_tests(emulator emulated)
