# The program knows where its parts are in this build tree, and the way to them from an installed bin/.
if(CUGUARD_INSTALL)
  include(GNUInstallDirs)
  foreach(directory INCLUDEDIR LIBDIR LIBEXECDIR)
    file(RELATIVE_PATH to_${directory} "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_${directory}}")
  endforeach()
endif()
_cuguard_replaced_libraries(replaced_libraries)
configure_file(paths.cpp.in paths.cpp.in @ONLY)
set(paths "${CMAKE_CURRENT_BINARY_DIR}/paths$<CONFIG>.cpp")
file(GENERATE OUTPUT "${paths}" INPUT "${CMAKE_CURRENT_BINARY_DIR}/paths.cpp.in")

add_executable(cuguard_nvcc
  ../rewriter/compiler.cpp
  files.cpp
  flags.cpp
  installation.cpp
  main.cpp
  nvcc_objects.cpp
  options.cpp
  plan.cpp
  request.cpp
  words.cpp
  "${paths}")
add_executable(cuguard::nvcc ALIAS cuguard_nvcc)
set_target_properties(cuguard_nvcc PROPERTIES
  EXPORT_NAME nvcc
  OUTPUT_NAME cuguard-nvcc
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_features(cuguard_nvcc PRIVATE cxx_std_17)
target_include_directories(cuguard_nvcc PRIVATE ..)
target_link_libraries(cuguard_nvcc PRIVATE _cuguard_cuda_headers)
add_dependencies(cuguard_nvcc cuguard_core cuguard_emulator cuguard_missing_routines cuguard_rewriter)

# It defines functions that the toolkit's headers declare with more parameters, so it is compiled alone.
target_sources(cuguard_emulator PRIVATE foreign_kernels.cpp)
set_source_files_properties(foreign_kernels.cpp TARGET_DIRECTORY cuguard_emulator
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(cuguard_emulator PRIVATE ${CMAKE_DL_LIBS})
