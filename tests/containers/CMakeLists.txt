file(GLOB sources CONFIGURE_DEPENDS *_test.cu)
cuguard_add_suite(containers ${sources})
cuguard_also_trust_launch(containers)
