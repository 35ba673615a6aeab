# A user's project, with the emulator and the rewriter that are built already.
cmake_minimum_required(VERSION 3.25)
project(header_edit LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

add_library(_cuguard_cuda_headers INTERFACE IMPORTED)
target_include_directories(_cuguard_cuda_headers INTERFACE "$ENV{TOOLKIT}")
add_library(cuguard::core INTERFACE IMPORTED)
target_include_directories(cuguard::core INTERFACE "${ROOT}/include")
add_library(cuguard::emulator SHARED IMPORTED)
set_target_properties(cuguard::emulator PROPERTIES IMPORTED_LOCATION "$ENV{EMULATOR}")
target_link_libraries(cuguard::emulator INTERFACE _cuguard_cuda_headers)
add_executable(cuguard::rewriter IMPORTED)
set_target_properties(cuguard::rewriter PROPERTIES IMPORTED_LOCATION "$ENV{REWRITER}")

include("${ROOT}/cmake/cuguard-emulator.cmake")
cuguard_add_emulated_executable(program main.cu)
