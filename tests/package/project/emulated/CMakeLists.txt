cuguard_add_emulated_library(kernels STATIC kernels.cu)
cuguard_add_emulated_executable(app_cpu main.cpp)
target_link_libraries(app_cpu PRIVATE kernels)
