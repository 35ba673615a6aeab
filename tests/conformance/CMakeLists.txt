# Plain CUDA with no cuguard in it: the same source and the same expectations, on a card and on the emulator.
file(GLOB sources CONFIGURE_DEPENDS *_test.cu)
if(NOT sources)
  return()
endif()

cuguard_add_emulated_executable(conformance_emulated ${sources})
target_link_libraries(conformance_emulated PRIVATE GTest::gtest_main)
add_test(NAME conformance_emulated COMMAND conformance_emulated)

add_executable(conformance_gpu ${sources})
target_link_libraries(conformance_gpu PRIVATE GTest::gtest_main)
cuguard_add_gpu_test(conformance_gpu $<TARGET_FILE:conformance_gpu>)
