# The rules in CONTRIBUTING.md: a correct program is left as it is, no false alarm, no fault lost, no hang.
cuguard_add_suite(promises
  arguments_test.cu
  contexts_test.cu
  endings_test.cu
  false_alarms_test.cu
  hangs_test.cu
  reports_test.cu
  unwritten_test.cu
  waiting_test.cu)
cuguard_also_trust_launch(promises)

# A library that uses the program's copy of cuguard, and is unloaded.
cuguard_add_emulated_library(unloaded_plugin MODULE plugin.cu)
# The program's copy overrides the library's own, which AddressSanitizer must accept where their sizes agree.
cuguard_add_suite(unloading unloading_test.cpp VARIANTS emulated
  EMULATED_PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_odr_violation=1)
set_target_properties(unloading_emulated PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(unloading_emulated PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(unloading_emulated PRIVATE PLUGIN="$<TARGET_FILE:unloaded_plugin>")
add_dependencies(unloading_emulated unloaded_plugin)
# A library that has such a symbol is never unloaded.
target_compile_options(unloaded_plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
