cuguard_add_tested_variants(story_stray_ampersand SOURCES 1_stray_ampersand.cu)
cuguard_add_tested_variants(story_host_array SOURCES 2_host_array.cu)
cuguard_add_tested_variants(story_never_allocated SOURCES 3_never_allocated.cu)
# A release build does not check accesses in a kernel.
cuguard_add_tested_variants(story_bucket_sort SOURCES 4_bucket_sort.cu VARIANTS checked emulated)
cuguard_add_tested_variants(story_innocent_copy SOURCES 5_innocent_copy.cu)
# Its kernel reads through a null pointer on purpose.
target_compile_options(story_innocent_copy_emulated PRIVATE -fno-sanitize=null)

add_subdirectory(raw)
