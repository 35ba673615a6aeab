# Added by tests/, which has GoogleTest. docs/testing.md has the lines for a project of your own.
cuguard_add_variants(recipe SOURCES main.cpp scale_test.cu LIBRARIES GTest::gtest VARIANTS checked emulated)
cuguard_discover_tests(recipe emulated)
cuguard_test_gpu_variants(recipe)

cuguard_add_variants(recipe_faulty SOURCES main.cpp faulty_test.cu LIBRARIES GTest::gtest VARIANTS checked emulated)
cuguard_add_emulated_test(recipe_faulty.emulated recipe_faulty_emulated --gtest_color=no --gtest_brief=0)
cuguard_add_gpu_test(recipe_faulty.checked $<TARGET_FILE:recipe_faulty_checked> --gtest_color=no --gtest_brief=0)

string(JOIN ".*" each_fails_alone
  "out of bounds: index 3" "FAILED  . Faulty.OverrunsAndNeverWaits" "OK . Faulty.PassesAfterAFault"
  "FAILED  . Faulty.OverrunsOnTwoStreams" "OK . Faulty.PassesAfterTwoFaults"
  "FAILED  . Faulty.LosesTheContext" "SKIPPED . Faulty.IsSkippedAfterThat" " 3 FAILED TESTS")
set_tests_properties(recipe_faulty.emulated recipe_faulty.checked PROPERTIES
  PASS_REGULAR_EXPRESSION "${each_fails_alone}")
