// Correct programs that look like mistakes. The listener fails a test that causes a report.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <optional>

namespace {

using namespace cuguard;
using ints = std::vector<int>;

TEST(NoFalseAlarm, AHostFunctionUsesAHostBufferInStreamOrder) {
  const stream s;
  device_buffer<int> device(1);
  struct state {
    host_buffer<int> host{1};
    int sum = 0;
  } shared;
  {
    support::gate gate;
    gate.close(s);
    for (int i = 1; i <= 3; ++i) {
      fill_async(device, i, s);
      download_async(shared.host, device, s);
      const cudaHostFn_t add = [](void* p) {
        static_cast<state*>(p)->sum += static_cast<state*>(p)->host[0];
      };
      throw_on_error(cudaLaunchHostFunc(s.get(), add, &shared));
    }
  }
  EXPECT_EQ(shared.sum, 6);
}

__global__ void unported_set(int* out) { out[threadIdx.x] = 4; }

TEST(NoFalseAlarm, MemoryThatACaptureAllocatedIsUsedInIt) {
  const stream s(non_blocking);
  device_buffer<int> out(4);
  const support::graph graph(s, [&] {
    device_buffer<int> own(8, s);
    launch(unported_set, {1, 8, 0, s}, own.data());
    copy_async(out.subspan(0, 2), own.subspan(0, 2), s);

    int* raw = nullptr;
    throw_on_error(cudaMallocAsync(&raw, 8 * sizeof(int), s.get()));
    const device_span<int> borrowed = borrow("tensor", raw, 8, unwritten, s);
    fill_async(borrowed, 9, s);
    launch(support::iota<int>, {1, 1, 0, s}, borrowed);
    copy_async(out.subspan(2, 2), borrowed.first(2), s);
    throw_on_error(cudaFreeAsync(raw, s.get()));
  });
  graph.replay(s);
  EXPECT_EQ(to_vector(out, s), (ints{4, 4, 0, 9}));
}

TEST(NoFalseAlarm, BorrowedMemoryThatWasFreedIsStillRefusedWhereItIsUsed) {
  // The library's first call allocates for itself, and could be given the freed address.
  device_buffer<int> first_use(8);
  fill(first_use, 0);
  int* raw = nullptr;
  throw_on_error(cudaMalloc(&raw, 8 * sizeof(int)));
  throw_on_error(cudaFree(raw));
  EXPECT_REFUSED(fill(borrow("freed", raw, 8), 0), wrong_memory_space, "in no allocation");
}

struct optional_input {
  std::optional<device_span<int>> extra;
  device_span<int> out;
};

__global__ void set_out(optional_input given) { given.out[0] = 1; }

TEST(NoFalseAlarm, AViewThatAnOptionalNoLongerHoldsIsNotAUse) {
  const stream a(non_blocking), b(non_blocking);
  device_buffer<int> dropped(1), out(1);
  optional_input given{dropped.span(), out};
  given.extra.reset();
  support::preload(set_out);
  {
    support::gate gate;
    gate.close(a);
    launch(set_out, {1, 1, 0, a}, given);
    fill(dropped, 2, b);
  }
  EXPECT_EQ(load(out) + load(dropped), 3);
}

TEST(NoFalseAlarm, ADownloadIsJudgedByWhatTheBufferHeldThen) {
  const stream s;
  device_buffer<int> data(1), fresh(1);
  host_buffer<int> host(1);
  launch(support::write_at<int>, {1, 1, 0, s}, data, 0);
  download_async(host, data, s);
  copy_async(data, fresh, s);
  s.synchronize();
  EXPECT_EQ(host[0], 1);
}

}  // namespace
