function(_cuguard_sources_in result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

_cuguard_sources_in(sources rewriter)
add_executable(cuguard_rewriter ${sources})
add_executable(cuguard::rewriter ALIAS cuguard_rewriter)
set_target_properties(cuguard_rewriter PROPERTIES EXPORT_NAME rewriter)

# Shared, so that a process has one emulated machine however many of its modules link this.
_cuguard_sources_in(sources api checks device language libraries runtime symbols)
add_library(cuguard_emulator SHARED ${sources})
add_library(cuguard::emulator ALIAS cuguard_emulator)
set_target_properties(cuguard_emulator PROPERTIES
  EXPORT_NAME emulator
  CXX_VISIBILITY_PRESET default
  INTERPROCEDURAL_OPTIMIZATION OFF)

cmake_path(SET public_headers NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../include")
target_include_directories(cuguard_emulator PUBLIC "$<BUILD_INTERFACE:${public_headers}>")
# These shadow the toolkit's headers, so they come before it.
target_include_directories(cuguard_emulator INTERFACE "$<BUILD_INTERFACE:${public_headers}/cuguard/emulator/toolkit>")
target_link_libraries(cuguard_emulator PUBLIC _cuguard_cuda_headers Threads::Threads)

# The names of the entry points must not depend on the enclosing project's choice of default stream.
target_compile_options(cuguard_emulator PRIVATE -UCUDA_API_PER_THREAD_DEFAULT_STREAM -fno-semantic-interposition)
# A shadow stack would refuse the switch between kernel threads.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(device/fiber.cpp PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()
# A debugger learns the types of threadIdx and its kin from the file that defines them.
set_source_files_properties(device/block.cpp PROPERTIES COMPILE_OPTIONS -g)
# The signal handler stays installed, so its code must stay loaded.
target_link_options(cuguard_emulator PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)

foreach(target cuguard_emulator cuguard_rewriter)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  # Users debug their kernels, not these two, and every barrier and every compilation goes through them.
  target_compile_options(${target} PRIVATE -O2)
endforeach()

add_subdirectory(libraries)
add_subdirectory(nvcc)
