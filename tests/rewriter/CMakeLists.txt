# A program of odd declarations and launches, made at build time, with and without the checks of each access.
add_library(odd_program_generator OBJECT generator.cpp)
add_executable(write_odd_program write_program.cpp)
target_link_libraries(write_odd_program PRIVATE odd_program_generator)

function(add_odd_program name seed)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
  add_custom_command(OUTPUT "${file}" COMMAND write_odd_program ${seed} 100 "${file}" DEPENDS write_odd_program VERBATIM)
  cuguard_add_emulated_executable(${name} "${file}")
  target_compile_definitions(${name} PRIVATE ${ARGN})
  target_compile_options(${name} PRIVATE -O0 -w)
  cuguard_add_emulated_test(rewriter.${name} ${name})
endfunction()

add_odd_program(odd_program 1)
add_odd_program(odd_program_unchecked 2 CUGUARD_EMULATOR_CHECKS=0)

# The passes themselves, with sanitizers wherever this build's own flags allow them.
set(rewriter "${PROJECT_SOURCE_DIR}/src/emulator/rewriter")
file(GLOB passes CONFIGURE_DEPENDS "${rewriter}/*.cpp")
list(REMOVE_ITEM passes "${rewriter}/main.cpp")
add_executable(rewriter_emulated fuzz_test.cpp messages_test.cpp ${passes})
set_source_files_properties(${passes} PROPERTIES UNITY_GROUP passes)
set_source_files_properties(fuzz_test.cpp messages_test.cpp PROPERTIES UNITY_GROUP tests)
set_target_properties(rewriter_emulated PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(rewriter_emulated PRIVATE "${rewriter}/..")
target_compile_definitions(rewriter_emulated PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(rewriter_emulated PRIVATE -O0)
target_link_libraries(rewriter_emulated PRIVATE odd_program_generator GTest::gtest_main)
cuguard_discover_tests(rewriter emulated TIMEOUT 300)

block()
  include(CheckCXXSourceRuns)
  set(CMAKE_REQUIRED_FLAGS -fsanitize=address,undefined)
  check_cxx_source_runs("int main() {}" sanitizers_work)
endblock()
if(sanitizers_work)
  target_compile_options(rewriter_emulated PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(rewriter_emulated PRIVATE -fsanitize=address,undefined)
endif()

# A sanitizer would rightly report what these programs do, and cuguard-nvcc could not link a sanitized library.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
  return()
endif()

# The checks of each access would keep the compiler from the optimisations that are at stake.
cuguard_add_emulated_executable(tolerated tolerated.cu tolerated_host.cpp)
target_compile_definitions(tolerated PRIVATE CUGUARD_EMULATOR_CHECKS=0)
target_compile_options(tolerated PRIVATE -O2 -w)
cuguard_add_emulated_test(rewriter.tolerated tolerated)

foreach(check saved_files tolerated)
  add_test(NAME rewriter.cuguard_nvcc.${check} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check})
  set_tests_properties(rewriter.cuguard_nvcc.${check} PROPERTIES LABELS emulated TIMEOUT 300
    ENVIRONMENT "DRIVER=$<TARGET_FILE:cuguard_nvcc>;WORK=${CMAKE_CURRENT_BINARY_DIR}/${check}_work")
endforeach()
