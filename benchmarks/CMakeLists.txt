find_package(benchmark QUIET)
option(CUGUARD_BENCHMARKS "Build the benchmarks, which need Google Benchmark" ${benchmark_FOUND})
if(NOT CUGUARD_BENCHMARKS)
  return()
endif()
find_package(benchmark REQUIRED)

cuguard_add_emulated_executable(emulator_benchmark emulator.cu)
target_link_libraries(emulator_benchmark PRIVATE benchmark::benchmark_main)
target_compile_options(emulator_benchmark PRIVATE -O2)

cuguard_add_variants(bookkeeping SOURCES bookkeeping.cu LIBRARIES benchmark::benchmark_main VARIANTS checked)

# The programs that run.py runs on a GPU.
add_custom_target(benchmarks)
add_subdirectory(kernels)
