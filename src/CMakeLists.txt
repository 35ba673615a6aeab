# Plain C++ that calls the CUDA runtime and links none, so that one build serves both modes and both runtimes.
# The folders are layers, and each includes only those before it: see docs/architecture.md.
set(layers cuda report records memory checks faults api)
list(TRANSFORM layers APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
add_library(cuguard_core STATIC ${sources})
set_property(TARGET cuguard_core PROPERTY LAYERS ${layers})
# It knows the checks only by name, so it must not see the body of `instance_of` through another file.
set_source_files_properties(checks/all.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(cuguard::core ALIAS cuguard_core)
set_target_properties(cuguard_core PROPERTIES
  OUTPUT_NAME cuguard
  EXPORT_NAME core
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET default)
target_compile_features(cuguard_core PUBLIC cxx_std_17)
target_compile_definitions(cuguard_core PRIVATE CUGUARD_BUILDING_LIBRARY)
target_compile_options(cuguard_core PRIVATE $<$<CONFIG:>:-O2>)
target_include_directories(cuguard_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(cuguard_core PUBLIC _cuguard_cuda_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The same with the real runtime: the static one, unless the user's target asks for the shared one.
add_library(cuguard INTERFACE)
add_library(cuguard::cuguard ALIAS cuguard)
set(wants_shared_runtime $<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>)
# With headers alone there is no runtime. A GPU target then cannot link, but it can have an emulated twin.
target_link_libraries(cuguard INTERFACE cuguard_core
  $<TARGET_NAME_IF_EXISTS:$<IF:${wants_shared_runtime},CUDA::cudart,CUDA::cudart_static>>)
# The condition is for a directory without CUDA in a project that enables it elsewhere.
target_compile_features(cuguard INTERFACE $<$<NOT:$<CUDA_COMPILER_ID:>>:cuda_std_17>)

if(PROJECT_IS_TOP_LEVEL OR CUGUARD_INSTALL)
  add_subdirectory(emulator)
else()
  add_subdirectory(emulator EXCLUDE_FROM_ALL)
endif()
