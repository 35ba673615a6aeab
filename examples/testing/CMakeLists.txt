# Added by tests/, which has GoogleTest. docs/guide.md has the lines for a project of your own.
cuguard_add_variants(recipe SOURCES scale_test.cu LIBRARIES GTest::gtest_main VARIANTS checked emulated)
cuguard_discover_tests(recipe emulated)
cuguard_test_gpu_variants(recipe)

cuguard_add_variants(recipe_faulty SOURCES faulty_test.cu LIBRARIES GTest::gtest_main VARIANTS checked emulated)
cuguard_add_emulated_test(recipe_faulty.emulated recipe_faulty_emulated --gtest_color=no --gtest_brief=0)
cuguard_add_gpu_test(recipe_faulty.checked $<TARGET_FILE:recipe_faulty_checked> --gtest_color=no --gtest_brief=0)

string(JOIN ".*" each_fails_alone
  "out of bounds: index 3" "FAILED  . Faulty.OverrunsAndNeverWaits" "OK . Faulty.PassesAfterAFault"
  "FAILED  . Faulty.OverrunsOnTwoStreams" "OK . Faulty.PassesAfterTwoFaults"
  "FAILED  . Faulty.CausesAWarning" "FAILED  . Faulty.CausesTheSameWarning"
  "cudaErrorInvalidDevice" "FAILED  . Faulty.IgnoresAFailedCall" "OK . Faulty.PassesAfterAFailedCall"
  "FAILED  . Faulty.LosesTheContext" "SKIPPED . Faulty.IsSkippedAfterThat" " 6 FAILED TESTS")
set_tests_properties(recipe_faulty.emulated recipe_faulty.checked PROPERTIES
  PASS_REGULAR_EXPRESSION "${each_fails_alone}")

# GoogleTest chooses this printer after the listener was made, and it must still see the listener's failures.
cuguard_add_emulated_test(recipe_faulty.brief recipe_faulty_emulated --gtest_color=no --gtest_brief=1)
set_tests_properties(recipe_faulty.brief PROPERTIES PASS_REGULAR_EXPRESSION "FAILED  . Faulty.OverrunsAndNeverWaits")
