# What 1.1 adds to the interface of 1.0, whose assertions and `main` it shares. Each program exits with 0 if all its
# checks hold.
cuguard_add_variants(uses_1_1 SOURCES ../1.0/main.cpp host.cpp kernels.cu)

# The headers of GoogleTest and libcu++ are slow to compile, so one variant has them.
target_sources(uses_1_1_emulated PRIVATE frameworks.cpp)
target_link_libraries(uses_1_1_emulated PRIVATE GTest::gtest)
