# The library under failing runtime calls, many threads and extreme sizes.

cuguard_add_suite(scale scale_test.cu)
cuguard_add_suite(failures failures_test.cu limited_device_test.cu VARIANTS emulated)
cuguard_add_suite(threads threads_test.cu)
include(threads_sanitized.cmake)
