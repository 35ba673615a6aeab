# What makes the checks cheap must not make them miss anything.
cuguard_add_suite(shortcuts host_ranges_test.cu recycling_test.cu searches_test.cu tracking_off_test.cu)
cuguard_also_trust_launch(shortcuts)
