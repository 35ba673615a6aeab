# Plain C++ that calls the CUDA runtime and links none, so that one build serves both modes and both runtimes.
add_library(cuguard_core STATIC
  allocation.cpp
  attribution.cpp
  borrow.cpp
  context.cpp
  copy.cpp
  event.cpp
  exit.cpp
  faults.cpp
  fill.cpp
  lasting_text.cpp
  launch.cpp
  launch_config.cpp
  launch_log.cpp
  liveness.cpp
  mailbox.cpp
  marker.cpp
  memory.cpp
  memory_space.cpp
  memory_usage.cpp
  os.cpp
  passed_views.cpp
  pinned.cpp
  races.cpp
  records.cpp
  repeat_kernel.cpp
  runtime.cpp
  settings.cpp
  source_files.cpp
  staging.cpp
  stream.cpp
  stream_order.cpp
  transfer.cpp
  unwritten_copies.cpp
  view_errors.cpp
  warnings.cpp
  watchdog.cpp
  written.cpp
  report/access.cpp
  report/arguments.cpp
  report/kernel.cpp
  report/launch.cpp
  report/order.cpp
  report/phrases.cpp
  report/report.cpp
  report/runtime.cpp)
add_library(cuguard::core ALIAS cuguard_core)
set_target_properties(cuguard_core PROPERTIES
  OUTPUT_NAME cuguard
  EXPORT_NAME core
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET default)
target_compile_features(cuguard_core PUBLIC cxx_std_17)
target_compile_definitions(cuguard_core PRIVATE CUGUARD_BUILDING_LIBRARY)
target_compile_options(cuguard_core PRIVATE $<$<CONFIG:>:-O2>)
target_include_directories(cuguard_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(cuguard_core PUBLIC CUDA::toolkit PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The same with the real runtime: the static one, unless the user's target asks for the shared one.
add_library(cuguard INTERFACE)
add_library(cuguard::cuguard ALIAS cuguard)
set(wants_shared_runtime $<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>)
target_link_libraries(cuguard INTERFACE cuguard_core $<IF:${wants_shared_runtime},CUDA::cudart,CUDA::cudart_static>)
# The condition is for a directory without CUDA in a project that enables it elsewhere.
target_compile_features(cuguard INTERFACE $<$<NOT:$<CUDA_COMPILER_ID:>>:cuda_std_17>)

if(PROJECT_IS_TOP_LEVEL OR CUGUARD_INSTALL)
  add_subdirectory(emulator)
else()
  add_subdirectory(emulator EXCLUDE_FROM_ALL)
endif()
