find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
find_library(NCCL_LIBRARY nccl HINTS ${CUDAToolkit_LIBRARY_DIR})
if(NOT NCCL_INCLUDE_DIR OR NOT NCCL_LIBRARY)
  message(STATUS "NCCL was not found, so examples/all_reduce is left out")
  return()
endif()

add_library(all_reduce_nccl INTERFACE)
target_include_directories(all_reduce_nccl SYSTEM INTERFACE ${NCCL_INCLUDE_DIR})
target_link_libraries(all_reduce_nccl INTERFACE ${NCCL_LIBRARY})

# The emulator has no NCCL.
cuguard_add_tested_variants(all_reduce SOURCES all_reduce.cu LIBRARIES all_reduce_nccl VARIANTS checked release)
