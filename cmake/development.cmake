# Settings for working on cuguard itself. None of them reaches a project that uses it.
option(BUILD_TESTING "Build the tests and examples" ON)
option(CUGUARD_WERROR "Treat compiler warnings as errors" OFF)
option(CUGUARD_UNITY_BUILD "Compile the library and the emulator in batches of files" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CUGUARD_WERROR})
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wconversion,-Wshadow>")

if(NOT BUILD_TESTING)
  return()
endif()
enable_testing()

# With CUDA's headers alone, only what runs on the emulator is built.
set(has_nvcc FALSE)
if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(has_nvcc TRUE)
endif()
set(no_gpu TRUE)
cmake_path(GET _cuguard_cuda_include PARENT_PATH toolkit_root)
if(has_nvcc)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit_root)
  # The GPU of this machine. With none, the oldest that CUDA 13 supports: every later one runs its PTX.
  execute_process(COMMAND "${CUDAToolkit_BIN_DIR}/__nvcc_device_query"
    RESULT_VARIABLE no_gpu OUTPUT_VARIABLE present_architectures ERROR_QUIET)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 75)
    else()
      string(REPLACE "," ";" CMAKE_CUDA_ARCHITECTURES "${present_architectures}")
    endif()
  endif()
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  add_executable(with_gpu tests/support/with_gpu.cpp)
  target_link_libraries(with_gpu PRIVATE CUDA::cudart_static)
else()
  message(STATUS "No nvcc, so only the emulator is used, with the headers in ${_cuguard_cuda_include}")
endif()

# Most tests and examples use the newest runtime, or Thrust on the emulator.
set(whole_suite TRUE)
if(_cuguard_cuda_major LESS 13)
  set(whole_suite FALSE)
  message(STATUS "CUDA ${_cuguard_cuda_version} runs the demo and the catalogue. The other tests need CUDA 13")
endif()

# Builds one program three ways: <name>_checked and <name>_release for a GPU, and <name>_emulated.
function(cuguard_add_variants name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;VARIANTS")
  if(NOT arg_VARIANTS)
    set(arg_VARIANTS checked release emulated)
  endif()
  if(NOT has_nvcc)
    list(FILTER arg_VARIANTS INCLUDE REGEX emulated)
  endif()
  foreach(variant IN LISTS arg_VARIANTS)
    set(target ${name}_${variant})
    if(variant STREQUAL "emulated")
      cuguard_add_emulated_executable(${target} ${arg_SOURCES})
    else()
      add_executable(${target} ${arg_SOURCES})
      target_link_libraries(${target} PRIVATE cuguard::cuguard)
      target_compile_definitions(${target} PRIVATE CUGUARD_CHECKS=$<STREQUAL:${variant},checked>)
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
    endif()
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  endforeach()
endfunction()

# What `ctest -L gpu` and `ctest -L emulated` need, and no more. The functions below add to them.
add_custom_target(gpu_tests)
add_custom_target(emulated_tests)

# A test that is reported as skipped where there is no GPU. The arguments after the name are its command, in
# which each target is written $<TARGET_FILE:target>.
function(cuguard_add_gpu_test name)
  if(NOT has_nvcc)
    add_test(NAME ${name} COMMAND sh -c "echo 'skipped: no nvcc'; exit 77")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
    return()
  endif()
  add_test(NAME ${name} COMMAND with_gpu ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
  string(REGEX MATCHALL "<TARGET_FILE:[^>]+" targets "${ARGN}")
  list(TRANSFORM targets REPLACE "<TARGET_FILE:" "")
  add_dependencies(gpu_tests with_gpu ${targets})
endfunction()

# A test that runs an emulated program, with the arguments that follow.
function(cuguard_add_emulated_test name target)
  add_test(NAME ${name} COMMAND ${target} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS emulated)
  add_dependencies(emulated_tests ${target})
endfunction()

# The tests <name>.checked and <name>.release, for those of the two variants that exist.
function(cuguard_test_gpu_variants name)
  foreach(variant checked release)
    if(TARGET ${name}_${variant})
      cuguard_add_gpu_test(${name}.${variant} $<TARGET_FILE:${name}_${variant}>)
    endif()
  endforeach()
endfunction()

# The variants of a program, each as a test <name>.<variant> that passes if it exits with 0.
function(cuguard_add_tested_variants name)
  cuguard_add_variants(${ARGV})
  if(TARGET ${name}_emulated)
    cuguard_add_emulated_test(${name}.emulated ${name}_emulated)
  endif()
  cuguard_test_gpu_variants(${name})
endfunction()
