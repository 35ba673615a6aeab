enable_language(CUDA)
add_executable(app main.cu mode.cpp)
target_link_libraries(app PRIVATE cuguard::cuguard)
