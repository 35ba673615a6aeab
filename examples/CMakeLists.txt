add_subdirectory(all_reduce)
add_subdirectory(demo)
add_subdirectory(pytorch)
add_subdirectory(stories)

include(common/application.cmake)
add_subdirectory(heat)
add_subdirectory(pipeline)
add_subdirectory(transformer)
