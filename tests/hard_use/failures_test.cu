// Every public operation, with each of its runtime calls failing in turn.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cuguard/emulator/failures.hpp>

#include <algorithm>
#include <numeric>
#include <optional>

namespace {

namespace emulator = cuguard::detail::emulator;
using cuguard::device_buffer;
using ints = std::vector<int>;

constexpr int n = 24;
__device__ int variable[n];

ints counting(int first, std::size_t size = n) {
  ints values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

const ints old_values = counting(100);
const ints new_values = counting(200);

cudaStreamCaptureMode capture_mode() {
  auto mode = cudaStreamCaptureModeGlobal;
  cuguard::throw_on_error(cudaThreadExchangeStreamCaptureMode(&mode));
  return mode;
}

/// One run of a scenario, in which the `nth` runtime call of its operation fails.
class trial {
 public:
  trial(std::size_t nth, cudaError_t status) : nth_(nth), status_(status) {}

  /// Returns whether the operation completed. If not, it has thrown the runtime's status.
  template <class Operation>
  bool completes(Operation operation) {
    emulator::fail_call(nth_, status_);
    const bool completed = succeeds(operation);
    emulator::fail_call(0, status_);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(capture_mode(), cudaStreamCaptureModeGlobal);
    // What a destructor met comes with the next wait.
    thrown_later_ = completed && !succeeds([] { cuguard::stream_ref(cudaStreamPerThread).synchronize(); });
    return completed;
  }

  /// The function that failed, or nothing once `nth` is past the operation's last call.
  const std::string& victim() const { return victim_; }

  bool thrown_later() const { return thrown_later_; }

  /// What the runtime refuses to free stays allocated.
  bool refused_to_free() const {
    return victim_.find("Free") != std::string::npos || victim_.find("Destroy") != std::string::npos;
  }

 private:
  template <class Operation>
  bool succeeds(Operation operation) {
    bool completed = false;
    try {
      operation();
      completed = true;
    } catch (const cuguard::out_of_memory&) {
      EXPECT_EQ(status_, cudaErrorMemoryAllocation);
    } catch (const cuguard::error& e) {
      EXPECT_REPORT(e, cuda, cudaGetErrorName(status_));
      EXPECT_EQ(e.status(), status_);
      EXPECT_FALSE(e.context_lost());
    }
    if (const char* const call = emulator::failed_call()) victim_ = call;
    EXPECT_TRUE(completed || !victim_.empty());
    return completed;
  }

  std::size_t nth_;
  cudaError_t status_;
  std::string victim_;
  bool thrown_later_ = false;
};

void expect_usable() {
  device_buffer<int> out("out", n);
  cuguard::launch(support::iota<int>, {1, n}, out);
  EXPECT_EQ(cuguard::to_vector(out), counting(0));
  cuguard::launch(support::write_at<int>, {1, 2}, out, n);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "\"out\"", "2 threads failed");
}

bool events_are_stocked = false;

/// Makes the library's cache of events larger than any scenario needs, so that it cannot pass for a leak.
void stock_events() {
  if (std::exchange(events_are_stocked, true)) return;
  // The library remembers the last 4096 buffers, each pooled one with an event.
  const cuguard::stream owner;
  std::vector<device_buffer<int>> remembered(4096 + 64);
  for (device_buffer<int>& buffer : remembered) buffer = device_buffer<int>(1, owner);

  cuguard::host_buffer<int> pinned(n);
  const device_buffer<int> source = cuguard::to_device(old_values);
  const std::vector<cuguard::stream> streams(n);
  for (std::size_t i = 0; i < n; ++i)
    cuguard::download_async(pinned.subspan(i, 1), source.subspan(i, 1), streams[i]);
}

enum class start { warm, after_reset };

template <class Scenario>
void fail_each_call(Scenario scenario, start how = start::warm) {
  const auto run = [&](trial& t) {
    if (how == start::after_reset) {
      cuguard::throw_on_error(cudaDeviceReset());
      events_are_stocked = false;
    } else {
      stock_events();
    }
    const std::size_t resources = how == start::warm ? emulator::live_resources() : 0;
    EXPECT_NO_THROW(scenario(t));
    EXPECT_NO_THROW(cuguard::synchronize());
    const std::size_t left = emulator::live_resources() - resources;
    EXPECT_NO_THROW(expect_usable());
    EXPECT_TRUE(cuguard::live_allocations().allocations.empty());
    return how == start::warm ? left : emulator::live_resources();
  };

  // Undisturbed runs fill the caches, and show what remains of a good one.
  trial undisturbed(0, cudaSuccess);
  run(undisturbed);
  const std::size_t usual = run(undisturbed);
  if (how == start::warm) {
    EXPECT_EQ(usual, 0U);
  }

  for (const cudaError_t status : {cudaErrorOperatingSystem, cudaErrorMemoryAllocation}) {
    for (std::size_t nth = 1;; ++nth) {
      trial t(nth, status);
      const std::size_t left = run(t);
      EXPECT_LE(left, usual + (t.refused_to_free() ? 1 : 0));
      ASSERT_FALSE(testing::Test::HasFailure())
          << "when call " << nth << ", " << t.victim() << ", returned " << cudaGetErrorName(status);
      if (!t.victim().empty()) continue;
      ASSERT_GT(nth, 1U) << "the operation makes no runtime call";
      break;
    }
  }
}

template <class Buffer>
ints contents(const Buffer& buffer) {
  cuguard::synchronize();
  ints values(buffer.size());
  cuguard::copy(values, buffer);
  return values;
}

template <class Buffer>
Buffer holding(const ints& values, Buffer buffer) {
  cuguard::copy(buffer, values);
  return buffer;
}

struct plain {
  static auto make() { return device_buffer<int>(n); }
};
struct pooled {
  static auto make() { return device_buffer<int>(n, cuguard::stream()); }
};
struct pinned {
  static auto make() { return cuguard::host_buffer<int>(n); }
};
struct managed {
  static auto make() { return cuguard::managed_buffer<int>(n); }
};
struct pitched {
  static auto make() { return cuguard::pitched_buffer<int>(2, n / 2); }
};

template <class Kind>
struct FailingOwner : testing::Test {};
using kinds = testing::Types<plain, pooled, pinned, managed, pitched>;
TYPED_TEST_SUITE(FailingOwner, kinds, );

template <class Kind>
void construct(trial& t) {
  decltype(Kind::make()) buffer;
  if (!t.completes([&] { buffer = Kind::make(); })) {
    EXPECT_FALSE(buffer);
    buffer = Kind::make();
  }
  EXPECT_EQ(contents(holding(new_values, std::move(buffer))), new_values);
}

TYPED_TEST(FailingOwner, IsConstructedOrLeavesNothing) { fail_each_call(construct<TypeParam>); }

TYPED_TEST(FailingOwner, IsClonedOrUnchanged) {
  fail_each_call([](trial& t) {
    const auto buffer = holding(old_values, TypeParam::make());
    decltype(TypeParam::make()) twin;
    if (t.completes([&] { twin = buffer.clone(); })) {
      EXPECT_EQ(contents(twin), old_values);
    }
    EXPECT_EQ(contents(buffer), old_values);
  });
}

TYPED_TEST(FailingOwner, IsResizedOrUnchanged) {
  fail_each_call([](trial& t) {
    auto buffer = holding(old_values, TypeParam::make());
    const bool resized = t.completes([&] {
      if constexpr (std::is_same_v<TypeParam, pitched>) {
        buffer.resize(1, n / 2);
      } else {
        buffer.resize(n / 2);
      }
    });
    EXPECT_EQ(contents(buffer), counting(old_values[0], resized ? n / 2 : n));
  });
}

TYPED_TEST(FailingOwner, IsResetAndDestroyedWithoutThrowing) {
  fail_each_call([](trial& t) {
    auto buffer = TypeParam::make();
    std::optional other = TypeParam::make();
    EXPECT_TRUE(t.completes([&] {
      buffer.reset();
      other.reset();
    }));
    EXPECT_FALSE(buffer);
    EXPECT_TRUE(t.thrown_later() || !t.refused_to_free());
  });
}

TEST(FailingCall, AdoptTakesThePointerOrLeavesIt) {
  fail_each_call([](trial& t) {
    int* raw = nullptr;
    cuguard::throw_on_error(cudaMalloc(&raw, n * sizeof(int)));
    device_buffer<int> buffer;
    if (t.completes([&] { buffer = device_buffer<int>::adopt(raw, n); })) {
      EXPECT_EQ(contents(holding(new_values, std::move(buffer))), new_values);
    } else {
      EXPECT_EQ(cudaFree(raw), cudaSuccess);
    }
  });
}

TEST(FailingCall, ReleaseGivesThePointerOrKeepsIt) {
  for (const auto make : {plain::make, pooled::make}) {
    fail_each_call([&](trial& t) {
      device_buffer<int> buffer = make();
      cuguard::store(buffer, 0, 7);
      int* raw = nullptr;
      const bool released = t.completes([&] { raw = buffer.release(); });
      EXPECT_NE(released, static_cast<bool>(buffer));
      EXPECT_EQ(cuguard::load(released ? cuguard::borrow("raw", raw, n) : buffer.span()), 7);
      EXPECT_EQ(cudaFree(raw), cudaSuccess);
    });
  }
}

/// A transfer that throws has written all of its destination or none, and works when it is repeated.
template <class To, class From, class Transfer>
void check_transfer(Transfer transfer) {
  fail_each_call([&](trial& t) {
    const cuguard::stream s;
    auto to = holding(old_values, To::make());
    const auto from = holding(new_values, From::make());
    if (!t.completes([&] { transfer(to, from, s); })) {
      const ints found = contents(to);
      EXPECT_TRUE(found == old_values || found == new_values);
      transfer(to, from, s);
    }
    EXPECT_EQ(contents(to), new_values);
    EXPECT_EQ(contents(from), new_values);
  });
}

struct pageable {
  static auto make() { return ints(n); }
};

template <class Host, class Device>
void check_both_directions() {
  check_transfer<Device, Host>([](auto& to, auto& from, auto& s) { cuguard::upload(to, from, s); });
  check_transfer<Device, Host>([](auto& to, auto& from, auto& s) { cuguard::upload_async(to, from, s); });
  check_transfer<Host, Device>([](auto& to, auto& from, auto& s) { cuguard::download(to, from, s); });
  check_transfer<Host, Device>([](auto& to, auto& from, auto& s) { cuguard::download_async(to, from, s); });
}

TEST(FailingCall, PageableTransfersAreWholeOrAbsent) { check_both_directions<pageable, plain>(); }

TEST(FailingCall, PinnedTransfersAreWholeOrAbsent) { check_both_directions<pinned, pooled>(); }

TEST(FailingCall, CopiesAreWholeOrAbsent) {
  check_transfer<pitched, plain>([](auto& to, auto& from, auto& s) { cuguard::copy(to, from, s); });
  check_transfer<plain, managed>([](auto& to, auto& from, auto& s) { cuguard::copy_async(to, from, s); });
}

TEST(FailingCall, AStagedCopyCanBeRepeated) {
  const ints values = counting(0, std::size_t{2} << 20);
  for (const bool uploads : {true, false}) {
    fail_each_call([&](trial& t) {
      device_buffer<int> buffer = uploads ? device_buffer<int>(values.size()) : cuguard::to_device(values);
      ints found(values.size());
      const auto transfer = [&] {
        uploads ? cuguard::upload(buffer, values) : cuguard::download(found, buffer);
      };
      if (!t.completes(transfer)) transfer();
      if (uploads) cuguard::download(found, buffer);
      EXPECT_TRUE(found == values);
    });
  }
}

TEST(FailingCall, FillsCanBeRepeated) {
  for (const int value : {0, 7}) {
    fail_each_call([&](trial& t) {
      const cuguard::stream s;
      auto flat = plain::make();
      auto padded = pitched::make();
      auto host = pinned::make();
      const auto fill = [&] {
        cuguard::fill(host, value);
        cuguard::fill(padded, value);
        cuguard::fill_async(flat.subspan(0, n / 2), value, s);
        cuguard::fill_async(flat.subspan(n / 2, n / 2), value, s);
      };
      if (!t.completes(fill)) fill();
      for (const ints& found : {contents(flat), contents(padded), contents(host)})
        EXPECT_EQ(found, ints(n, value));
    });
  }
}

TEST(FailingCall, PoisonNeverLandsOnWhatAnotherStreamWrote) {
  fail_each_call([](trial& t) {
    const cuguard::stream owner;
    const cuguard::stream writer;
    device_buffer<int> buffer;
    const bool written = t.completes([&] {
      buffer = device_buffer<int>(n, owner);
      cuguard::fill(buffer, 0, writer);
    });
    if (written) {
      EXPECT_EQ(contents(buffer), ints(n, 0));
    } else {
      // If it was the wait that failed, the fill is still queued, and the buffer is freed on another stream.
      EXPECT_EQ(cudaStreamSynchronize(writer.get()), cudaSuccess);
    }
  });
}

TEST(FailingCall, ShorthandsGiveTheRightValuesOrThrow) {
  fail_each_call([](trial& t) {
    device_buffer<int> partly(n);
    t.completes([&] {
      cuguard::store(partly, 3, 7);
      EXPECT_EQ(cuguard::load(partly, 3), 7);
      EXPECT_EQ(cuguard::to_vector(partly.subspan(3, 1)), ints{7});
    });
  });
  fail_each_call([](trial& t) {
    device_buffer<int> buffer;
    if (t.completes([&] { buffer = cuguard::to_device(new_values); })) {
      EXPECT_EQ(contents(buffer), new_values);
    }
  });
}

TEST(FailingCall, BorrowAndSymbolGiveUsableViewsOrThrow) {
  fail_each_call([](trial& t) {
    device_buffer<int> buffer(n);
    t.completes([&] {
      const auto borrowed = cuguard::borrow("borrowed", buffer.data(), n);
      cuguard::upload(cuguard::symbol(variable), new_values);
      cuguard::copy(borrowed, cuguard::symbol(variable));
      EXPECT_EQ(cuguard::to_vector(borrowed), new_values);
    });
  });
}

TEST(FailingCall, ALaunchRunsOrThrows) {
  fail_each_call([](trial& t) {
    const cuguard::stream s(cuguard::non_blocking);
    auto out = holding(old_values, pooled::make());
    const auto in = holding(new_values, plain::make());
    const bool launched = t.completes([&] { cuguard::launch(support::assign<int>, {1, n, 0, s}, out, in); });
    EXPECT_EQ(contents(out), launched ? new_values : old_values);
  });
}

TEST(FailingCall, StreamsAndEventsOrderWorkOrThrow) {
  fail_each_call([](trial& t) {
    auto buffer = plain::make();
    auto host = pinned::make();
    t.completes([&] {
      const cuguard::stream first;
      const cuguard::stream second(cuguard::non_blocking);
      cuguard::event filled;
      cuguard::event arrived;
      cuguard::fill_async(buffer, 7, first);
      filled.record(first);
      second.wait(filled);
      cuguard::download_async(host, buffer, second);
      arrived.record(second);
      arrived.synchronize();
      EXPECT_TRUE(arrived.ready());
      EXPECT_EQ(host[0], 7);
      EXPECT_GE(cuguard::elapsed_ms(filled, arrived), 0);
      second.synchronize();
      cuguard::throw_if_faulted();
      cuguard::synchronize();
    });
  });
}

TEST(FailingCall, AKernelsFaultIsStillThrownOnceAndInFull) {
  fail_each_call([](trial& t) {
    device_buffer<int> buffer("short", n);
    cuguard::launch(support::write_at<int>, {1, 3}, buffer, n);
    const auto expect_fault = [] {
      try {
        cuguard::synchronize();
        ADD_FAILURE() << "the fault was lost";
      } catch (const cuguard::error& e) {
        if (e.kind() == cuguard::errc::cuda) throw;
        EXPECT_REPORT(e, out_of_bounds, "\"short\"", "3 threads failed", "launched");
      }
    };
    if (!t.completes(expect_fault)) expect_fault();
  });
}

TEST(FailingFirstUse, LeavesTheLibraryUsable) {
  fail_each_call(construct<plain>, start::after_reset);
  fail_each_call(construct<pooled>, start::after_reset);
}

}  // namespace
