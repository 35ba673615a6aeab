# The library under failing runtime calls, many threads and extreme sizes.

cuguard_add_suite(scale scale_test.cu)
