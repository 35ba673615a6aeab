cuguard_add_suite(devices devices_test.cu VARIANTS checked emulated
                  EMULATED_PROPERTIES ENVIRONMENT CUGUARD_EMULATOR_DEVICES=2)
if(has_nvcc)
  set_tests_properties(devices.checked PROPERTIES SKIP_REGULAR_EXPRESSION "needs two devices")
endif()
