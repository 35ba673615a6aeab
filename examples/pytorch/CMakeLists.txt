# PyTorch builds the extension itself, when the test runs. The python3 on the PATH is the one whose PyTorch is used.
find_program(CUGUARD_PYTHON python3)
mark_as_advanced(CUGUARD_PYTHON)
if(CUGUARD_PYTHON)
  cuguard_add_gpu_test(pytorch "${CUGUARD_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/run.py" $<TARGET_FILE:cuguard_core>)
  set_tests_properties(pytorch PROPERTIES TIMEOUT 900)
endif()
