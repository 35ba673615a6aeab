// The library works in whichever CUDA context is current, and leaves the thread with the one that it had.
#include "support/driver.hpp"
#include "support/kernels.cuh"

#include <optional>
#include <thread>

namespace {

using namespace cuguard;
using support::current_context;

TEST(Contexts, AThreadThatOnlyDestroysThingsGetsNone) {
  struct {
    std::optional<stream> queue{std::in_place};
    std::optional<event> mark{std::in_place};
    device_buffer<int> plain{4};
    device_buffer<int> pooled{4, *queue};
  } owned;
  std::thread([&] {
    owned.plain.reset();
    owned.pooled.reset();
    owned.mark.reset();
    owned.queue.reset();
    EXPECT_EQ(current_context(), nullptr);
  }).join();
}

#ifndef CUGUARD_EMULATOR
/// Makes a context current for a scope.
class using_context {
 public:
  explicit using_context(CUcontext context) { DRIVER_CALL(cuCtxSetCurrent, context); }
  using_context(const using_context&) = delete;
  using_context& operator=(const using_context&) = delete;
  ~using_context() { cudaSetDevice(0); }
};

void expect_all_works_in(CUcontext context) {
  const using_context scope(context);
  const std::vector<int> many(std::size_t{4} << 20, 7);
  device_buffer<int> data = to_device("data", many);
  EXPECT_TRUE(to_vector(data) == many);
#if CUGUARD_CHECKS
  launch(support::write_at<int>, {1, 1}, data, -1);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index -1 of \"data\"");
#endif
  data.reset();
  EXPECT_EQ(current_context(), context);
}

TEST(Contexts, ASecondOneHasItsFaultsReported) {
  synchronize();
  CUcontext second = nullptr;
  DRIVER_CALL(cuCtxCreate, &second, nullptr, 0, 0);
  expect_all_works_in(second);
  device_buffer<int> orphan;
  {
    const using_context scope(second);
    orphan.resize(4);
  }
  DRIVER_CALL(cuCtxDestroy, second);
}

TEST(Contexts, AGreenOneSurvivesALargeUpload) {
  synchronize();
  CUdevResource all{};
  CUdevResource part{};
  unsigned groups = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  DRIVER_CALL(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER_CALL(cuDevSmResourceSplitByCount, &part, &groups, &all, nullptr, 0, 16);
  DRIVER_CALL(cuDevResourceGenerateDesc, &description, &part, 1);
  DRIVER_CALL(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  DRIVER_CALL(cuCtxFromGreenCtx, &context, green);
  expect_all_works_in(context);
  DRIVER_CALL(cuGreenCtxDestroy, green);
  expect_all_works_in(current_context());
}
#endif

}  // namespace
