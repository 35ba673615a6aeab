// Bookkeeping must not grow with the number of calls. MODEL_ROUNDS sets how many are made.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <malloc.h>

#include <cstdlib>

namespace {

using namespace cuguard;

struct footprint {
  long long host;
  long long device;

  static footprint now() {
    std::size_t free = 0;
    std::size_t total = 0;
    throw_on_error(cudaMemGetInfo(&free, &total));
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<long long>(heap.uordblks + heap.hblkhd), static_cast<long long>(total - free)};
  }
};

TEST(Bounded, RoundsWithNoWaitDoNotGrowMemory) {
  const char* const setting = std::getenv("MODEL_ROUNDS");
  const long rounds = setting != nullptr ? std::stol(setting) : 50'000;
  const stream s(non_blocking);
  const auto run = [&](long n) {
    for (long i = 0; i < n; ++i) {
      device_buffer<int> scratch("a name that is too long to be stored in place", 32, s);
      launch(support::iota<int>, {1, 32, 0, s}, scratch);
    }
  };

  run(20'000);  // Fills the histories, which have fixed lengths.
  const footprint before = footprint::now();
  run(rounds);
  const footprint after = footprint::now();
  std::printf("%ld rounds: host %+lld bytes, device %+lld bytes\n", rounds, after.host - before.host,
              after.device - before.device);
  EXPECT_LT(after.host - before.host, 256 << 10);
#ifdef CUGUARD_EMULATOR  // Other processes change what is free on a GPU.
  EXPECT_LT(after.device - before.device, 256 << 10);
#endif
}

}  // namespace
