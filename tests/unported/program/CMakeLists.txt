# A CUDA project, and the twin of its program. Only the twin is built.
cmake_minimum_required(VERSION 3.25)
project(unported LANGUAGES C CXX CUDA)
find_package(cuguard REQUIRED)

add_subdirectory(solver)
add_executable(app main.cu)
cuguard_emulate_target(app_cpu FROM app)
target_link_libraries(app PRIVATE unported::solver cuguard::cuguard)
target_compile_definitions(app PRIVATE CUGUARD_CHECKS=0 $<$<COMPILE_LANGUAGE:CUDA>:FACTOR=3>)
target_compile_options(app PRIVATE --extended-lambda -Xptxas -O1 "SHELL:-gencode arch=compute_75,code=sm_75"
  $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math -Xcompiler=-Wall,-Wundef --default-stream per-thread -lineinfo>)
set_target_properties(app PROPERTIES CUDA_STANDARD 20)

# cuBLAS is left out of a twin, and of a target that is emulated from the start.
find_package(CUDAToolkit REQUIRED)
set(cublas cublas)
if(TARGET CUDA::cublas)
  set(cublas CUDA::cublas)
endif()
add_library(blas_main STATIC blas.cu)
target_link_libraries(blas_main PRIVATE ${cublas})
file(TOUCH "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
add_executable(blas "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
target_link_libraries(blas PRIVATE blas_main)
cuguard_emulate_target(blas_cpu FROM blas)

# A definition of the user's own wins, even from a library that the program links only through another.
add_library(own_dot STATIC own_dot.cpp)
target_include_directories(own_dot PRIVATE $<TARGET_PROPERTY:cuguard::emulator,INTERFACE_INCLUDE_DIRECTORIES>)
add_library(indirect INTERFACE)
target_link_libraries(indirect INTERFACE own_dot)
cuguard_add_emulated_library(own_blas_main STATIC blas.cu)
target_link_libraries(own_blas_main PRIVATE ${cublas})
cuguard_add_emulated_executable(own_blas_cpu "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
target_link_libraries(own_blas_cpu PRIVATE own_blas_main indirect)

# The mistake that twins avoid.
cuguard_add_emulated_executable(mixed main.cu)
target_link_libraries(mixed PRIVATE solver)
