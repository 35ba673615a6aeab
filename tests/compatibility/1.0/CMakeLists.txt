# A project as a user of cuguard 1.0 would write it. Each program exits with 0 if all its checks hold.
cmake_minimum_required(VERSION 3.25)
project(uses_1_0 LANGUAGES CXX)

if(NOT TARGET cuguard::cuguard)
  find_package(cuguard 1.0 REQUIRED)
endif()

set(kernels interop.cu kernels.cu processes.cu)
set(host host.cpp main.cpp)

cuguard_add_emulated_library(uses_1_0_kernels OBJECT ${kernels})
cuguard_add_emulated_executable(uses_1_0_emulated ${host})
target_link_libraries(uses_1_0_emulated PRIVATE uses_1_0_kernels)

enable_language(CUDA)
foreach(variant checked release)
  add_executable(uses_1_0_${variant} ${host} ${kernels})
  target_link_libraries(uses_1_0_${variant} PRIVATE cuguard::cuguard)
  target_compile_definitions(uses_1_0_${variant} PRIVATE CUGUARD_CHECKS=$<STREQUAL:${variant},checked>)
  target_compile_options(uses_1_0_${variant} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
endforeach()
