add_executable(cuguard_rewriter
  rewriter/compiler.cpp
  rewriter/declarator.cpp
  rewriter/device_code.cpp
  rewriter/device_variables.cpp
  rewriter/instrumentation.cpp
  rewriter/kernels.cpp
  rewriter/launches.cpp
  rewriter/loops.cpp
  rewriter/main.cpp
  rewriter/named_arrays.cpp
  rewriter/shared_variables.cpp
  rewriter/source.cpp
  rewriter/tokens.cpp
  rewriter/unsupported.cpp
  rewriter/volatile_stores.cpp)
add_executable(cuguard::rewriter ALIAS cuguard_rewriter)
set_target_properties(cuguard_rewriter PROPERTIES EXPORT_NAME rewriter)

# Shared, so that a process has one emulated machine however many of its modules link this.
add_library(cuguard_emulator SHARED
  api/allocation.cpp
  api/cuda_12.cpp
  api/device_settings.cpp
  api/devices.cpp
  api/driver.cpp
  api/errors.cpp
  api/events.cpp
  api/graphs.cpp
  api/kernel_attributes.cpp
  api/launch.cpp
  api/library_calls.cpp
  api/per_thread_stream.cpp
  api/pools.cpp
  api/properties.cpp
  api/stream_capture.cpp
  api/streams.cpp
  api/transfers.cpp
  api/variables.cpp
  checks/access_hooks.cpp
  checks/address_map.cpp
  checks/atomic_hooks.cpp
  checks/barriers.cpp
  checks/call_paths.cpp
  checks/findings.cpp
  checks/history.cpp
  checks/launch_facts.cpp
  checks/launch_watch.cpp
  checks/operand_hooks.cpp
  checks/operands.cpp
  checks/ordering.cpp
  checks/races.cpp
  checks/regions.cpp
  checks/strays.cpp
  checks/transfers.cpp
  checks/unordered.cpp
  checks/unwritten_reads.cpp
  checks/written_bytes.cpp
  device/arena.cpp
  device/block.cpp
  device/fiber.cpp
  device/grid.cpp
  device/lanes.cpp
  device/settings.cpp
  device/shared_memory.cpp
  device/spin_watch.cpp
  device/wait_report.cpp
  device/warp.cpp
  language/c_library.cpp
  language/math.cpp
  language/rounding.cpp
  runtime/capture.cpp
  runtime/copies.cpp
  runtime/faults.cpp
  runtime/runtime_call.cpp
  runtime/graph.cpp
  runtime/kernel_run.cpp
  runtime/kernels.cpp
  runtime/machine.cpp
  runtime/memory.cpp
  runtime/pageable.cpp
  runtime/process_end.cpp
  runtime/scheduler.cpp
  runtime/variables.cpp
  symbols/source_lines.cpp
  symbols/symbols.cpp)
add_library(cuguard::emulator ALIAS cuguard_emulator)
set_target_properties(cuguard_emulator PROPERTIES
  EXPORT_NAME emulator
  CXX_VISIBILITY_PRESET default
  INTERPROCEDURAL_OPTIMIZATION OFF)

cmake_path(SET public_headers NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../include")
target_include_directories(cuguard_emulator PUBLIC "$<BUILD_INTERFACE:${public_headers}>")
# These shadow the toolkit's headers, so they come before it.
target_include_directories(cuguard_emulator INTERFACE "$<BUILD_INTERFACE:${public_headers}/cuguard/emulator/toolkit>")
# CUDA::toolkit is the headers alone.
target_link_libraries(cuguard_emulator PUBLIC CUDA::toolkit Threads::Threads)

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

add_subdirectory(nvcc)
