cuguard_add_emulated_executable(tools_emulated rewriter_test.cu strictness_test.cu)
target_include_directories(tools_emulated PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(tools_emulated PRIVATE GTest::gtest_main)
cuguard_discover_tests(tools emulated LABELS tools TIMEOUT 60)

# The rest build programs of their own, each for one tool, against an emulator that is built for none.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# Runs the function `check` of check.sh with a compiler.
function(add_tool_test check compiler)
  cmake_path(GET compiler FILENAME name)
  set(name tools.${check}.${name})
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check})
  set(environment
    "CXX=${compiler}" "CMAKE=${CMAKE_COMMAND}" "TOOLKIT=${_cuguard_cuda_include}" "WORK=${CMAKE_CURRENT_BINARY_DIR}/${name}"
    "REWRITER=$<TARGET_FILE:cuguard::rewriter>" "EMULATOR=$<TARGET_FILE:cuguard::emulator>"
    "LIBRARY=$<TARGET_FILE:cuguard::core>" "RUNTIME=$<$<BOOL:${has_nvcc}>:$<TARGET_FILE:CUDA::cudart_static>>")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 LABELS tools TIMEOUT 300)
endfunction()

foreach(compiler g++ clang++)
  add_tool_test(address_sanitizer ${compiler})
  add_tool_test(thread_sanitizer ${compiler})
endforeach()
add_tool_test(optimised clang++)
foreach(check under_valgrind under_gdb gdb_printers header_edit unsupported thrust)
  add_tool_test(${check} "${CMAKE_CXX_COMPILER}")
endforeach()
