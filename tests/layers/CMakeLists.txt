get_target_property(layers cuguard_core LAYERS)
add_test(NAME layers_include_only_downwards
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DLAYERS=${layers}" -P ${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake)
add_test(NAME layers_call_only_downwards
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/calls.sh ${CMAKE_NM} "${layers}" $<TARGET_OBJECTS:cuguard_core> COMMAND_EXPAND_LISTS)

cuguard_add_suite(repeat_kernel repeat_kernel_test.cpp VARIANTS emulated)
