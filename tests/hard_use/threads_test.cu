// Many host threads allocate, launch, fault, copy and free at once.
#include "support/expect.hpp"
#include "support/kernels.cuh"
#include "support/thread_end.hpp"

#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>
#include <thread>

namespace {

constexpr int threads = 16;
#ifdef CUGUARD_EMULATOR
constexpr int rounds = 12;
#else
constexpr int rounds = 200;
#endif
constexpr int n = 64;

/// Each round of each thread is a job. Its buffer's name, its data and its bad index all tell which.
constexpr int jobs = threads * rounds;

std::string name_of(int job) { return "job " + std::to_string(job); }

/// The faults that all threads have caught. Any call that waits or launches may throw any thread's.
class catcher {
 public:
  /// Repeats a step until it has not thrown.
  template <class Step>
  void persist(Step step) {
    for (;;) {
      try {
        return step();
      } catch (const cuguard::error& e) {
        if (e.kind() != cuguard::errc::out_of_bounds) throw;
        const std::lock_guard lock(mutex_);
        caught_.push_back(e);
      }
    }
  }

  void expect_one_fault_for_each_job() {
    persist([] { cuguard::synchronize(); });
    std::vector<int> times(jobs);
    for (const cuguard::error& e : caught_) {
      const int job = static_cast<int>(e.index()) - n;
      ASSERT_TRUE(job >= 0 && job < jobs) << e.what();
      ++times[static_cast<std::size_t>(job)];
      EXPECT_TRUE(support::says(e, {'"' + name_of(job) + '"', "\n  launched   threads_test.cu:"}));
    }
    EXPECT_EQ(times, std::vector<int>(jobs, CUGUARD_CHECKS ? 1 : 0));
  }

 private:
  std::mutex mutex_;
  std::vector<cuguard::error> caught_;
};

void run_job(int job, cuguard::stream_ref on, catcher& faults) {
  const std::string name = name_of(job);
  const auto allocate = [&](bool pooled, int size) {
    return pooled ? cuguard::device_buffer<int>(name, size, on) : cuguard::device_buffer<int>(name, size);
  };
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), job);

  // Half of `out` stays unwritten, so that whichever thread waits next has its download to review.
  cuguard::device_buffer<int> in = allocate(job % 2 == 0, n);
  cuguard::device_buffer<int> out = allocate(job % 3 == 0, 2 * n);
  cuguard::host_buffer<int> arrived(n);
  faults.persist([&] { cuguard::upload(in, values, on); });
  faults.persist([&] { cuguard::launch(support::assign<int>, {1, n, 0, on}, out.subspan(0, n), in); });
  cuguard::download_async(arrived, out.subspan(0, n), on);
  faults.persist([&] { on.synchronize(); });
  EXPECT_EQ(std::vector<int>(arrived.begin(), arrived.end()), values);
  out.reset();

  // A launch that throws has queued nothing. The wait keeps this thread's next fault from being taken for a
  // consequence of this one.
  if (CUGUARD_CHECKS)
    faults.persist([&] { cuguard::launch(support::write_at<int>, {2, 4, 0, on}, in, n + job); });
  faults.persist([&] { job % 5 == 0 ? cuguard::synchronize() : on.synchronize(); });

  faults.persist([&] { in.resize(n / 2); });
  values.resize(n / 2);
  faults.persist([&] { EXPECT_EQ(cuguard::to_vector(in, on), values); });
}

/// `stream_for` gives the stream of a thread, or none for the default stream.
template <class StreamFor>
void run_all_jobs(StreamFor stream_for) {
  catcher faults;
  std::atomic<int> absent{threads};
  const auto work = [&](int thread) {
    for (--absent; absent != 0;) std::this_thread::yield();
    const std::optional<cuguard::stream> own = stream_for(thread);
    for (int job = thread * rounds; job < (thread + 1) * rounds; ++job) {
      run_job(job, own ? cuguard::stream_ref(*own) : cuguard::stream_ref(), faults);
      EXPECT_LE(cuguard::live_allocations().allocations.size(), std::size_t{4} * threads);
    }
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  };

  std::vector<std::thread> workers;
  workers.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    workers.emplace_back([&, thread] { EXPECT_NO_THROW(work(thread)); });
  for (std::thread& worker : workers) worker.join();
  faults.expect_one_fault_for_each_job();
  EXPECT_TRUE(cuguard::live_allocations().allocations.empty());
}

// The first test also has the threads race for the library's first use.
TEST(Threads, EachFaultIsThrownOnceOnStreamsOfTheirOwn) {
  run_all_jobs([](int) { return cuguard::stream(cuguard::non_blocking); });
}

TEST(Threads, EachFaultIsThrownOnceOnTheDefaultStream) {
  run_all_jobs([](int) { return std::nullopt; });
}

TEST(Threads, EachFaultIsThrownOnceOnAMixOfStreams) {
  run_all_jobs([](int thread) { return thread % 2 == 0 ? std::optional(cuguard::stream()) : std::nullopt; });
}

TEST(Threads, NoPooledFreeIsLeftQueuedOnThePerThreadStreamOfAThreadThatEnded) {
  std::atomic<int> reached{0};
  support::run_before_and_at_thread_end([&] {
    const cuguard::device_buffer<int> scratch(n, cudaStreamPerThread);
    const auto count = [](void* counter) { ++*static_cast<std::atomic<int>*>(counter); };
    EXPECT_EQ(cudaLaunchHostFunc(cudaStreamPerThread, count, &reached), cudaSuccess);
  });
  EXPECT_EQ(reached, 2);
  EXPECT_TRUE(cuguard::live_allocations().allocations.empty());
}

}  // namespace
