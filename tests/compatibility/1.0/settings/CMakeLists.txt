# The project that check.cmake configures in several ways. It compiles only if the settings have their effect.
cmake_minimum_required(VERSION 3.25)
project(settings LANGUAGES CXX)

if(SOURCE)
  add_subdirectory("${SOURCE}" cuguard)
else()
  find_package(cuguard 1.0 REQUIRED)
endif()

add_executable(mode mode.cpp)
target_link_libraries(mode PRIVATE cuguard::cuguard)
target_compile_definitions(mode PRIVATE EXPECTED=${EXPECTED})

cuguard_add_emulated_library(without_architecture architecture.cu)
target_compile_definitions(without_architecture PRIVATE CUGUARD_EMULATOR_ARCH=0)
cuguard_add_emulated_library(with_architecture SHARED architecture.cu)
target_compile_definitions(with_architecture PRIVATE CUGUARD_EMULATOR_ARCH=750)
cuguard_add_emulated_library(static_library STATIC architecture.cu)
cuguard_add_emulated_library(module_library MODULE architecture.cu)

cuguard_add_emulated_executable(emulated mode.cpp)
target_link_libraries(emulated PRIVATE without_architecture with_architecture)
target_compile_definitions(emulated PRIVATE EMULATED EXPECTED=1)
