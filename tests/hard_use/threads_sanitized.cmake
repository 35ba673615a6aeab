# The test of threads under ThreadSanitizer, with the library's own sources instrumented too.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# A sanitizer may lack its library, or not run on this kernel.
include(CheckCXXSourceRuns)
block()
  set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
  check_cxx_source_runs("int main() {}" CUGUARD_HAS_THREAD_SANITIZER)
endblock()
if(NOT CUGUARD_HAS_THREAD_SANITIZER)
  add_test(NAME threads_sanitized.emulated COMMAND sh -c "echo 'skipped: no ThreadSanitizer'; exit 77")
  set_tests_properties(threads_sanitized.emulated PROPERTIES SKIP_RETURN_CODE 77 LABELS emulated)
  return()
endif()

# As one file, this builds in a fraction of the time. Its warnings are those of cuguard_core, or spurious.
get_target_property(core_sources cuguard_core SOURCES)
list(TRANSFORM core_sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
add_library(sanitized_core OBJECT ${core_sources})
set_target_properties(sanitized_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(sanitized_core PRIVATE CUGUARD_BUILDING_LIBRARY)
target_include_directories(sanitized_core PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_compile_options(sanitized_core PUBLIC -fsanitize=thread -O0 -g1 PRIVATE -w)
target_link_options(sanitized_core INTERFACE -fsanitize=thread)
target_link_libraries(sanitized_core PRIVATE _cuguard_cuda_headers ${CMAKE_DL_LIBS})

# These objects leave the linker nothing to take from the plain library. The suites' `main` is compiled again,
# since the linker could otherwise pick its uninstrumented copy of an inline function.
cuguard_add_variants(threads_sanitized SOURCES ../support/main.cpp threads_test.cu
                     LIBRARIES sanitized_core GTest::gtest VARIANTS emulated)
target_include_directories(threads_sanitized_emulated PRIVATE "${PROJECT_SOURCE_DIR}/tests")
cuguard_discover_tests(threads_sanitized emulated)
