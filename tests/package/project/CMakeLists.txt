# A user's project. It gets cuguard in one directory and uses it in others, only one of which enables CUDA.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

option(WITH_GPU "Build a program with nvcc" ON)
option(WITH_EMULATOR "Build a program for the emulator" ON)

add_subdirectory(provider)
if(WITH_GPU)
  add_subdirectory(gpu)
endif()
if(WITH_EMULATOR)
  add_subdirectory(emulated)
endif()

if(NOT HEADERS_ALONE)
  add_library(host_only OBJECT gpu/mode.cpp gpu/with_cccl.cpp)
  target_link_libraries(host_only PRIVATE cuguard::cuguard)
endif()
