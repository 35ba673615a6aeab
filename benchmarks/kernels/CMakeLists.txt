add_library(kernels_reference STATIC EXCLUDE_FROM_ALL reference.cpp)
target_compile_options(kernels_reference PUBLIC -O2)
target_link_libraries(kernels_reference PUBLIC benchmark::benchmark Threads::Threads)

function(add_kernel_benchmark name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE kernels_reference ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  add_dependencies(benchmarks ${name})
endfunction()

add_kernel_benchmark(kernels_release release.cu cuguard::cuguard)
target_compile_definitions(kernels_release PRIVATE CUGUARD_CHECKS=0)

add_kernel_benchmark(kernels_checked checked.cu cuguard::cuguard)
target_compile_definitions(kernels_checked PRIVATE CUGUARD_CHECKS=1)

# These two are run under compute-sanitizer.
add_kernel_benchmark(kernels_raw raw.cu)

add_kernel_benchmark(kernels_instrumented raw.cu)
target_compile_options(kernels_instrumented PRIVATE --sanitize=memcheck)
