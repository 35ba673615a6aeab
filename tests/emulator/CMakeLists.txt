cuguard_add_emulated_library(emulator_test_module SHARED module.cu)
target_compile_definitions(emulator_test_module PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)

file(GLOB sources CONFIGURE_DEPENDS *_test.cu)
cuguard_add_emulated_executable(emulator_emulated ${sources})
target_link_libraries(emulator_emulated PRIVATE emulator_test_module GTest::gtest_main)
cuguard_discover_tests(emulator emulated)
# Thrust's device_reference binds a reference to a null pointer.
target_compile_options(emulator_emulated PRIVATE -fno-sanitize=null)
