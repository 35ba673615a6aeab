cuguard_add_suite(model bounded_test.cu model_test.cu)
cuguard_also_trust_launch(model)
