# This makes the toolkit's targets first, and so only this directory sees them.
if(NOT HEADERS_ALONE)
  find_package(CUDAToolkit REQUIRED)
endif()

if(WAY STREQUAL "package")
  set(WANTED_VERSION 1.0 CACHE STRING "The version of cuguard to ask for")
  find_package(cuguard ${WANTED_VERSION} REQUIRED)
  find_package(cuguard REQUIRED)  # as a second dependency of the project might
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory("${CUGUARD}" cuguard)
else()
  include(FetchContent)
  FetchContent_Declare(cuguard GIT_REPOSITORY "${CUGUARD}" GIT_TAG main)
  FetchContent_MakeAvailable(cuguard)
endif()
