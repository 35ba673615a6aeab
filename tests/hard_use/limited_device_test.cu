// Devices that lack something, and a host that has no memory left.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cuguard/emulator/failures.hpp>

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <optional>

namespace {

/// While this is set, the thread's allocations succeed that many times, and then fail.
thread_local std::optional<int> allocations_left;

bool is_in_emulator(const void* code) {
  Dl_info module{};
  return dladdr(code, &module) != 0 && std::strstr(module.dli_fname, "cuguard_emulator") != nullptr;
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  const bool fails =
      allocations_left && !is_in_emulator(__builtin_return_address(0)) && (*allocations_left)-- <= 0;
  void* const memory = fails ? nullptr : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace {

using namespace cuguard;
namespace emulator = detail::emulator;

void expect_pooled_buffers_work() {
  const stream s(non_blocking);
  device_buffer<int> pooled("pooled", 3, s);
  launch(support::iota<int>, {1, 3, 0, s}, pooled);
  EXPECT_EQ(to_vector(pooled.clone(), s), (std::vector{0, 1, 2}));
  launch(support::write_at<int>, {1, 1, 0, s}, pooled, 3);
  pooled.reset();
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 3 of \"pooled\"");
}

TEST(LimitedDevice, NeedsNeitherPoolsNorRegisteredMemory) {
  for (const emulator::optional_features features :
       {emulator::optional_features{false, true}, {true, false}, {true, true}}) {
    emulator::offer(features);
    throw_on_error(cudaDeviceReset());
    expect_pooled_buffers_work();
  }
}

void destroy_all_with(int allocations) {
  struct owners {
    stream first{non_blocking};
    stream second{non_blocking};
    event mark;
    device_buffer<int> plain{4};
    device_buffer<int> pooled{4, first};
    host_buffer<int> pinned{4};
  };
  std::optional<owners> all(std::in_place);
  fill_async(all->pooled, 1, all->second);
  download_async(all->pinned, all->pooled, all->second);
  allocations_left = allocations;
  all.reset();
  allocations_left.reset();
}

TEST(FullHostDeathTest, ADestructorDoesNotAbort) {
  const auto run = [] {
    for (int allocations = 0; allocations < 100; ++allocations) destroy_all_with(allocations);
    std::_Exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

}  // namespace
