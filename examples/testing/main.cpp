// A GoogleTest main in which one test's fault cannot fail the next. Link it in place of GTest::gtest_main.
#include <cuguard/cuguard.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

namespace {

class fault_collector : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override {
    if (context_lost_) GTEST_SKIP() << "an earlier test lost the CUDA context";
  }

  // Runs after the fixture has died, so it also collects what destructors found.
  void OnTestEnd(const testing::TestInfo&) override {
    while (!context_lost_) {  // A wait throws one fault, and a test can leave several.
      try {
        cuguard::synchronize();
        break;
      } catch (const cuguard::error& e) {
        ADD_FAILURE() << e.what();
        context_lost_ = e.context_lost();
        if (e.kind() == cuguard::errc::cuda) break;  // Such as a missing driver: it would come for ever.
      }
    }
    const cudaError_t unread = cudaGetLastError();
    if (!context_lost_) {
      EXPECT_EQ(unread, cudaSuccess) << cudaGetErrorString(unread);
    }
  }

  bool context_lost_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  setenv("CUGUARD_WARNINGS", "error", 0);  // A printed warning comes once per line, and fails no test.
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new fault_collector);
  return RUN_ALL_TESTS();
}
