# The host stands in for a framework: it links a CUDA runtime but not cuguard, and loads the extension itself.
cuguard_add_emulated_library(extension_emulated MODULE extension.cu)
set(variants emulated)
if(has_nvcc)
  add_library(extension_checked MODULE extension.cu)
  target_link_libraries(extension_checked PRIVATE cuguard::cuguard)
  target_compile_definitions(extension_checked PRIVATE CUGUARD_CHECKS=1)
  list(APPEND variants checked)
endif()

foreach(variant IN LISTS variants)
  add_executable(framework_${variant} host_test.cpp)
  target_link_libraries(framework_${variant} PRIVATE GTest::gtest ${CMAKE_DL_LIBS})
  target_compile_definitions(framework_${variant} PRIVATE PLUGIN="$<TARGET_FILE:extension_${variant}>")
  target_link_libraries(framework_${variant} PRIVATE
    $<IF:$<STREQUAL:${variant},emulated>,cuguard::emulator,CUDA::cudart_static>)
  add_dependencies(framework_${variant} extension_${variant})
endforeach()

cuguard_test_gpu_variants(framework)
cuguard_discover_tests(framework emulated)
