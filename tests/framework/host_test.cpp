// A plain CUDA program that knows nothing of cuguard, and loads an extension that uses it.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <string>

namespace {

class Framework : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&tensor), 8 * sizeof *tensor), cudaSuccess);
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    extension = dlopen(PLUGIN, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(extension, nullptr) << dlerror();
    number = reinterpret_cast<decltype(number)>(dlsym(extension, "extension_number"));
    check = reinterpret_cast<decltype(check)>(dlsym(extension, "extension_check"));
  }
  void TearDown() override {
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    EXPECT_EQ(cudaFree(tensor), cudaSuccess);
  }

  void wait() { ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess); }

  template <class Body>
  static void expect_named_report(Body body) {
    std::string report;
    try {
      body();
    } catch (const std::exception& e) {
      report = e.what();
    }
    for (const char* phrase :
         {"index 4 of \"tensor\"", "at         extension.cu:6", "launched   extension.cu:11"})
      EXPECT_PRED_FORMAT2(testing::IsSubstring, phrase, report);
  }

  unsigned* tensor = nullptr;
  cudaStream_t stream = nullptr;
  void* extension = nullptr;
  void (*number)(unsigned* tensor, int size, int threads, cudaStream_t stream) = nullptr;
  void (*check)() = nullptr;
};

TEST_F(Framework, AnAddressMayComeBackAsAnotherTensor) {
  number(tensor, 4, 4, stream);
  number(tensor, 8, 8, stream);
  wait();
  check();
  std::array<unsigned, 8> host{};
  ASSERT_EQ(cudaMemcpy(host.data(), tensor, sizeof host, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(host, (std::array<unsigned, 8>{0, 1, 2, 3, 4, 5, 6, 7}));
}

TEST_F(Framework, TheNextLaunchThrowsAFaultOnce) {
  number(tensor, 4, 8, stream);
  wait();
  expect_named_report([&] { number(tensor, 4, 4, stream); });
  number(tensor, 4, 4, stream);
  wait();
  check();
}

TEST_F(Framework, TheExtensionCanAskForAFault) {
  number(tensor, 4, 8, stream);
  wait();
  expect_named_report(check);
}

using FrameworkDeathTest = Framework;

TEST_F(FrameworkDeathTest, AFaultThatNobodyAsksForIsPrintedAtExitEvenAfterUnloading) {
  const auto program = [&] {
    number(tensor, 4, 8, stream);
    dlclose(extension);
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(1), "index 4 of \"tensor\".*extension.cu:11.*at exit");
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A forked child cannot use CUDA.
  return RUN_ALL_TESTS();
}
