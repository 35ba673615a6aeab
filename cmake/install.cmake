# The installed package, and the archive of it that CPack makes.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/cuguard")

install(DIRECTORY include/cuguard TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/cuguard")
install(FILES gdb/cuguard_printers.py DESTINATION "${CMAKE_INSTALL_DATADIR}/cuguard")
install(TARGETS cuguard cuguard_core EXPORT cuguard-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS cuguard_emulator EXPORT cuguard-targets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" "${CMAKE_INSTALL_INCLUDEDIR}/cuguard/emulator/toolkit")
install(TARGETS cuguard_missing_routines EXPORT cuguard-targets)
install(TARGETS cuguard_rewriter EXPORT cuguard-targets DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/cuguard")
install(TARGETS cuguard_nvcc EXPORT cuguard-targets)
install(EXPORT cuguard-targets NAMESPACE cuguard:: DESTINATION "${package_directory}")

configure_file(cmake/cuguard-config.cmake.in package/cuguard-config.cmake @ONLY)
write_basic_package_version_file(package/cuguard-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/cuguard-checks.cmake cmake/cuguard-emulator.cmake cmake/cuguard-toolkit.cmake
              cmake/cuguard-twin.cmake cmake/cuguard-twin-settings.cmake
              "${PROJECT_BINARY_DIR}/package/cuguard-config.cmake"
              "${PROJECT_BINARY_DIR}/package/cuguard-config-version.cmake"
        DESTINATION "${package_directory}")

# Its paths are relative to itself too.
foreach(directory BINDIR INCLUDEDIR)
  file(RELATIVE_PATH to_${directory} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${directory}}")
endforeach()
configure_file(cmake/cuguard.pc.in package/cuguard.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/cuguard.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "cuda${_cuguard_cuda_major}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
