add_library(headers INTERFACE)
target_include_directories(headers INTERFACE ../include)

# A file that is CUDA by its property alone.
configure_file(fill.cu kernels.cpp COPYONLY)
configure_file(../include/fill.hpp ../include/fill.hpp COPYONLY)
add_library(kernels OBJECT kernels.cpp)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp" PROPERTIES LANGUAGE CUDA)

add_library(solver STATIC sum.cpp $<$<BOOL:ON>:devices.c> $<TARGET_OBJECTS:kernels>)
add_library(unported::solver ALIAS solver)
target_link_libraries(solver PUBLIC headers PRIVATE CUDA::cudart_static)
