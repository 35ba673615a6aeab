# Ways of compiling and linking that change how a kernel finds the library.

# One file has device debugging, the other per-thread default streams, and both relocatable device code.
cuguard_add_suite(flags debug_test.cu per_thread_test.cu VARIANTS checked)
set_target_properties(flags_checked PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
set_source_files_properties(debug_test.cu PROPERTIES COMPILE_OPTIONS -G)
set_source_files_properties(per_thread_test.cu PROPERTIES COMPILE_OPTIONS --default-stream=per-thread)

# Each shared library has a copy of cuguard and of the CUDA runtime. The program links two, and loads two more.
foreach(name linked_a linked_b loaded_a loaded_b)
  add_library(${name} SHARED plugin.cu)
  target_link_libraries(${name} PRIVATE cuguard::cuguard)
  target_compile_definitions(${name} PRIVATE CUGUARD_CHECKS=1 ENTRY=${name})
endforeach()
target_link_options(loaded_a PRIVATE LINKER:--exclude-libs,ALL)
target_link_options(loaded_b PRIVATE LINKER:--exclude-libs,ALL)
cuguard_add_suite(libraries libraries_test.cpp VARIANTS checked)
target_link_libraries(libraries_checked PRIVATE linked_a linked_b ${CMAKE_DL_LIBS})
add_dependencies(libraries_checked loaded_a loaded_b)

# A view in a function's signature keeps a checked and a release file from linking. One in a struct warns.
add_library(release_half OBJECT release_half.cpp)
target_link_libraries(release_half PRIVATE cuguard::core)
target_compile_definitions(release_half PRIVATE CUGUARD_CHECKS=0)

cuguard_add_emulated_executable(mixed_modes checked_half.cpp $<TARGET_OBJECTS:release_half>)
cuguard_add_emulated_test(mixed_modes.warn mixed_modes)
set_tests_properties(mixed_modes.warn PROPERTIES
  PASS_REGULAR_EXPRESSION "^cuguard: warning: checked and release files are mixed.*checked_half.cpp.*release_half.cpp")

cuguard_add_emulated_executable(mixed_signatures EXCLUDE_FROM_ALL checked_half.cpp $<TARGET_OBJECTS:release_half>)
target_compile_definitions(mixed_signatures PRIVATE PASS_A_VIEW)
add_test(NAME mixed_modes.fail_to_link COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target mixed_signatures)
set_tests_properties(mixed_modes.fail_to_link PROPERTIES
  RUN_SERIAL ON PASS_REGULAR_EXPRESSION "undefined[^\n]*size_of\\(cuguard::checks_on::device_span")
