# The project that check.cmake builds. It does not enable CUDA, so only the emulated programs can be built.
cmake_minimum_required(VERSION 3.25)
project(settings LANGUAGES CXX)

find_package(cuguard 1.1 REQUIRED)

add_library(kernels STATIC kernels.cu)
set_target_properties(kernels PROPERTIES LINKER_LANGUAGE CXX)
target_compile_definitions(kernels PRIVATE BLOCKS=2)
add_executable(original ported.cpp)
target_link_libraries(original PRIVATE kernels cuguard::cuguard)
cuguard_emulate_target(twin FROM original)

add_custom_target(unported
  COMMAND cuguard::nvcc -arch=sm_80 -O0 -std=c++17 -DBLOCKS=2 -MD -MF kernels.d -c "${PROJECT_SOURCE_DIR}/kernels.cu"
          -o kernels.o
  COMMAND cuguard::nvcc -c "${PROJECT_SOURCE_DIR}/unported.cpp" -o unported.o
  COMMAND cuguard::nvcc kernels.o unported.o -lcudart -o watched
  VERBATIM)
