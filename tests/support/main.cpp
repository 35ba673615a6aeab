// Runs the tests, and fails any that leaves behind a fault, a warning or a CUDA error that it did not ask
// for.
#include <cuguard/gtest.hpp>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("CUGUARD_WARNINGS", "on", 0);  // Many tests take warnings with a handler, as a user's program does.
  cuguard::gtest::install_listener();
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A forked child cannot use CUDA.
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  constexpr int skipped = 77;  // As CTest is told.
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? skipped
                                                                                             : status;
}
