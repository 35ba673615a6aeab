add_subdirectory(demo)
if(NOT whole_suite)
  return()
endif()

add_subdirectory(particles)
add_subdirectory(stories)

include(common/application.cmake)
add_subdirectory(heat)
add_subdirectory(pipeline)
add_subdirectory(transformer)

if(has_nvcc)
  add_subdirectory(all_reduce)
  add_subdirectory(pytorch)
endif()
