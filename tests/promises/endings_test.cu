// However the process ends, a fault that nobody collected is printed. Each test runs in a process of its own.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::write_at;
using testing::ExitedWithCode;
using testing::KilledBySignal;

constexpr const char* the_report = "index 4 of \"lost\".*at exit";

void fail_unnoticed() {
  static device_buffer<int> data("lost", 4);
  launch(write_at<int>, {1, 1}, data, 4);
  throw_on_error(cudaDeviceSynchronize());
}

TEST(EndingsDeathTest, TheProgramsOwnFailureKeepsItsStatus) {
  EXPECT_EXIT((fail_unnoticed(), std::exit(3)), ExitedWithCode(3), the_report);
  EXPECT_EXIT((fail_unnoticed(), std::quick_exit(3)), ExitedWithCode(3), the_report);
}

TEST(EndingsDeathTest, QuickExit) {
  EXPECT_EXIT((fail_unnoticed(), std::quick_exit(0)), ExitedWithCode(1), the_report);
}

TEST(EndingsDeathTest, AbortAndSoAssertAndAnUncaughtException) {
  EXPECT_EXIT((fail_unnoticed(), std::abort()), KilledBySignal(SIGABRT), the_report);
  EXPECT_EXIT((fail_unnoticed(), std::terminate()), KilledBySignal(SIGABRT), the_report);
}

TEST(EndingsDeathTest, ACrash) {
  setenv("ASAN_OPTIONS", "handle_sigfpe=0", 1);  // AddressSanitizer would take the signal.
  EXPECT_EXIT((fail_unnoticed(), std::raise(SIGFPE)), KilledBySignal(SIGFPE), the_report);
}

bool announces_its_end = false;

// The loader runs this after every exit handler, as it does the destructors of shared libraries.
[[gnu::destructor(101)]] void last_of_all() {
  if (announces_its_end) std::fputs("the last destructor ran\n", stderr);
}

TEST(EndingsDeathTest, ChangingTheStatusSkipsNoDestructor) {
  announces_its_end = true;
  EXPECT_EXIT((fail_unnoticed(), std::exit(0)), ExitedWithCode(1), "at exit.*the last destructor ran");
  announces_its_end = false;
}

__global__ void past_a_tile() {
  __shared__ int tile[16];
  checked(tile)[threadIdx.x] = 1;
}

void fail_without_a_host_call() {
  int* raw = nullptr;
  cudaMalloc(&raw, 32 * sizeof(int));
  past_a_tile<<<1, 32>>>();
  write_at<int><<<1, 1>>>(device_span<int>(raw, 32), 32);
}

TEST(EndingsDeathTest, AProgramThatMakesNoHostCall) {
  const char* const both = "index 16 of a shared array.*16 threads failed.*index 32 of a view";
  EXPECT_EXIT((fail_without_a_host_call(), std::exit(0)), ExitedWithCode(1), both);
  EXPECT_EXIT((fail_without_a_host_call(), std::abort()), KilledBySignal(SIGABRT), both);
}

TEST(EndingsDeathTest, AChildLeavesItsParentsFaultToTheParent) {
  setenv("LSAN_OPTIONS", "detect_leaks=0", 1);  // LeakSanitizer prints a note in a forked child.
  const auto run = [] {
    fail_unnoticed();
    if (fork() == 0) std::exit(0);
    int status = -1;
    wait(&status);
    std::fprintf(stderr, "child %d\n", status);
    std::exit(0);
  };
  EXPECT_EXIT(run(), ExitedWithCode(1), "^child 0\ncuguard: out of bounds");
}

// On a GPU the driver refuses these launches: CUDA does not survive a fork, and has shut down by then.
#ifdef CUGUARD_EMULATOR
TEST(EndingsDeathTest, AForkedChild) {
  synchronize();
  const auto run = [] {
    if (fork() == 0) (fail_unnoticed(), std::exit(0));
    int status = -1;
    wait(&status);
    std::exit(WEXITSTATUS(status) + 10);
  };
  EXPECT_EXIT(run(), ExitedWithCode(11), the_report);
}

struct fails_late {
  ~fails_late() {
    if (data) launch(write_at<int>, {1, 1}, data, 4);
  }

  device_buffer<int> data;
} global;

TEST(EndingsDeathTest, TheDestructorOfAGlobal) {
  EXPECT_EXIT((global.data = device_buffer<int>("lost", 4), std::exit(0)), ExitedWithCode(1), the_report);
}
#endif

}  // namespace
#endif
