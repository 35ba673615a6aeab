# Targets whose .cu files are compiled by the C++ compiler and run on the emulator:
#
#   cuguard_add_emulated_executable(<name> <source>...)
#   cuguard_add_emulated_library(<name> [STATIC | SHARED | MODULE | OBJECT] <source>...)
#   cuguard_emulate_target(<name> FROM <target>)
#
# All make ordinary targets. Name the .cu files here: target_sources() would hand them to nvcc.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/cuguard-twin.cmake")

option(CUGUARD_EMULATOR_CHECKS "Check each access of an emulated kernel" ON)

# A file has one language per directory, and a real CUDA target may use the same .cu file. So an emulated
# target lists a generated C++ file in its place.
function(_cuguard_stand_in target cuda_file result)
  cmake_path(ABSOLUTE_PATH cuda_file NORMALIZE)
  cmake_path(GET cuda_file FILENAME name)
  string(MD5 hash "${cuda_file}")
  string(SUBSTRING "${hash}" 0 8 hash)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.emulated/${hash}")
  set(stand_in "${directory}/${name}.cpp")
  add_custom_command(
    OUTPUT "${stand_in}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
    COMMAND "$<TARGET_FILE:cuguard::rewriter>" --stand-in "${cuda_file}" "${stand_in}"
    DEPENDS "$<TARGET_FILE:cuguard::rewriter>" "${cuda_file}"
    COMMENT "Preparing ${name} for the emulator"
    VERBATIM)
  set(${result} "${stand_in}" PARENT_SCOPE)
endfunction()

function(_cuguard_replace_cuda_sources target result)
  set(sources "")
  foreach(source IN LISTS ARGN)
    if(source MATCHES "\\.cu$")
      _cuguard_stand_in(${target} "${source}" source)
    endif()
    list(APPEND sources "${source}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# The emulator brings along a library of the routines that it lacks, which must come after every other definition of
# them. CMake ends a link line with what the last of a target's own libraries brings along, so this is named last.
add_library(_cuguard_link_last INTERFACE IMPORTED GLOBAL)
set_property(TARGET _cuguard_link_last PROPERTY INTERFACE_LINK_LIBRARIES cuguard::emulator)

# Runs once the target has all its libraries.
function(_cuguard_finish_libraries target)
  # A real library such as cuBLAS would be handed the emulator's handles and memory.
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(libraries TARGET ${target} PROPERTY ${property})
    set(kept "")
    foreach(library IN LISTS libraries)
      string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" name "${library}")
      _cuguard_runtime_substitute("${name}" substitute)
      if(NOT substitute STREQUAL "cuguard::emulator")
        list(APPEND kept "${library}")
      endif()
    endforeach()
    set_property(TARGET ${target} PROPERTY ${property} "${kept}")
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES _cuguard_link_last)
endfunction()

function(_cuguard_emulate target scope)
  set_property(TARGET ${target} PROPERTY _cuguard_emulated TRUE)
  target_link_libraries(${target} ${scope} cuguard::core cuguard::emulator)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _cuguard_finish_libraries [[${target}]])")
  # Once installed, the shadowing headers are system headers like the toolkit's, and only the order counts.
  target_include_directories(${target} BEFORE ${scope}
                             "$<TARGET_PROPERTY:cuguard::emulator,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(${target} ${scope} CUGUARD_EMULATOR CUGUARD_CHECKS=1)
  if(NOT "${CUGUARD_EMULATOR_CHECKS}" STREQUAL "" AND NOT CUGUARD_EMULATOR_CHECKS)
    target_compile_definitions(${target} PRIVATE CUGUARD_EMULATOR_CHECKS=0)
  endif()
  # The emulator goes ahead of any real runtime, and is loaded even if nothing calls it: it is what notices
  # kernels that nvcc compiled.
  target_link_options(${target} ${scope}
                      "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:cuguard::emulator>,--pop-state")

  # The rewriter goes first, so that a launcher such as ccache sees the rewritten file.
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "$<TARGET_FILE:cuguard::rewriter>" ${launcher})
  add_dependencies(${target} cuguard::rewriter)

  # clang++ gives these for preprocessed input only, where it cannot see what came from a macro.
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE -Wno-unknown-warning-option -Wno-unused-command-line-argument
                                             -Wno-parentheses-equality -Wno-gnu-line-marker -Wno-pass-failed)
  endif()
endfunction()

function(cuguard_add_emulated_executable name)
  _cuguard_replace_cuda_sources(${name} sources ${ARGN})
  add_executable(${name} ${sources})
  _cuguard_emulate(${name} PRIVATE)
endfunction()

function(cuguard_add_emulated_library name)
  _cuguard_replace_cuda_sources(${name} sources ${ARGN})
  add_library(${name} ${sources})
  _cuguard_emulate(${name} PUBLIC)
endfunction()
