// Runs the tests, and fails any that leaves behind a fault, a warning or a CUDA error that it did not ask
// for.
#include "support/expect.hpp"

namespace {

class leftovers : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override {
    cuguard::set_warning_handler(
        [](const cuguard::error& w) { ADD_FAILURE() << "unexpected: " << w.what(); });
  }

  void OnTestEnd(const testing::TestInfo&) override {
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    for (bool clean = false; !clean;) {
      try {
        cuguard::synchronize();
        clean = true;
      } catch (const cuguard::error& e) {
        ADD_FAILURE() << "left behind: " << e.what();
        clean = e.kind() == cuguard::errc::cuda;  // That would come again and again.
      }
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A forked child cannot use CUDA.
  testing::UnitTest::GetInstance()->listeners().Append(new leftovers);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  constexpr int skipped = 77;  // As CTest is told.
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? skipped
                                                                                             : status;
}
