find_package(benchmark QUIET)
option(CUGUARD_BENCHMARKS "Build the benchmarks, which need Google Benchmark" ${benchmark_FOUND})
if(NOT CUGUARD_BENCHMARKS)
  return()
endif()
find_package(benchmark REQUIRED)

cuguard_add_emulated_executable(emulator_benchmark emulator.cu)
target_link_libraries(emulator_benchmark PRIVATE benchmark::benchmark_main)
target_compile_options(emulator_benchmark PRIVATE -O2)
target_compile_definitions(emulator_benchmark PRIVATE CUGUARD_EMULATOR_CHECKS=0)

foreach(checks 1 0)
  cuguard_add_emulated_executable(emulator_checks_${checks} emulator_checks.cu)
  target_link_libraries(emulator_checks_${checks} PRIVATE benchmark::benchmark_main)
  target_compile_options(emulator_checks_${checks} PRIVATE -O2)
  target_compile_definitions(emulator_checks_${checks} PRIVATE CUGUARD_EMULATOR_CHECKS=${checks})
endforeach()
add_custom_target(run_emulator_checks
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/emulator_checks.py $<TARGET_FILE:emulator_checks_1> $<TARGET_FILE:emulator_checks_0>
  USES_TERMINAL VERBATIM)

# The programs that run.py runs on a GPU.
if(NOT has_nvcc)
  return()
endif()
add_custom_target(benchmarks)
add_subdirectory(kernels)

add_compile_options(-O2)

# <name>_checked and <name>_release. The arguments are those of cuguard_add_variants.
function(add_gpu_benchmark name)
  cuguard_add_variants(${ARGV} VARIANTS checked release)
  set_target_properties(${name}_checked ${name}_release PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(benchmarks ${name}_checked ${name}_release)
endfunction()

add_gpu_benchmark(bookkeeping SOURCES bookkeeping.cu LIBRARIES benchmark::benchmark_main)
add_gpu_benchmark(first_use SOURCES first_use.cu LIBRARIES benchmark::benchmark_main)

add_library(host_device_vector OBJECT EXCLUDE_FROM_ALL host/device_vector.cu)
add_gpu_benchmark(host
  SOURCES host/allocations.cu host/copies.cu host/fills.cu host/first_launches.cu host/growth.cu
          host/iterators.cpp host/launches.cu host/main.cpp
  LIBRARIES host_device_vector benchmark::benchmark)

set(examples ${PROJECT_SOURCE_DIR}/examples)
set(raw_versions ${examples}/heat/raw.cu ${examples}/pipeline/raw.cu ${examples}/transformer/raw.cu
  programs/raw.cu programs/lookups_raw.cu)
set(ports ${examples}/heat/ported.cu ${examples}/pipeline/ported.cu ${examples}/transformer/ported.cu
  programs/ported.cu programs/lookups_ported.cu)
# As in the examples, so that both versions give the same bits.
set_source_files_properties(${raw_versions} ${ports} PROPERTIES COMPILE_OPTIONS --fmad=false)

add_library(applications_raw OBJECT EXCLUDE_FROM_ALL ${raw_versions})
add_gpu_benchmark(applications SOURCES applications.cpp ${ports} LIBRARIES applications_raw benchmark::benchmark)

add_executable(applications_instrumented EXCLUDE_FROM_ALL applications.cpp ${raw_versions})
target_compile_definitions(applications_instrumented PRIVATE RAW_ONLY)
target_compile_options(applications_instrumented PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--sanitize=memcheck>)
target_link_libraries(applications_instrumented PRIVATE benchmark::benchmark)
add_dependencies(benchmarks applications_instrumented)

add_custom_target(run_benchmarks
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.py --build ${PROJECT_BINARY_DIR} --nvcc ${CMAKE_CUDA_COMPILER}
          --toolkit-bin ${CUDAToolkit_BIN_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(run_benchmarks benchmarks)
