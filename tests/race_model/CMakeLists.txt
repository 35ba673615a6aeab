cuguard_add_suite(race_model race_model_test.cu VARIANTS emulated)
