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

# The mistake that twins avoid.
cuguard_add_emulated_executable(mixed main.cu)
target_link_libraries(mixed PRIVATE solver)
