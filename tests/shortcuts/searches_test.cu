// On a GPU, the library searches a shadow to learn that kernels have written all of its buffer.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/kernels.cuh"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;
using support::global_index;
using support::warnings_of;

// Large enough to be searched, and no multiple of what a thread of the search takes.
constexpr int n = (1 << 16) + 7;

__global__ void write_all_but(device_span<unsigned> out, int skipped, unsigned value) {
  const int i = global_index();
  if (i < static_cast<int>(out.size()) && i != skipped) out[i] = value;
}

__global__ void read_one(device_span<unsigned> out, device_span<const unsigned> in, int i) { out[0] = in[i]; }

__global__ void write_matrix(device_mdspan<unsigned, 2> out, int skipped) {
  const int cols = static_cast<int>(out.extent(1));
  const int i = global_index();
  if (i < static_cast<int>(out.size()) && i != skipped) out(i / cols, i % cols) = 1;
}

class Searches : public testing::Test {
 protected:
  /// Gives the searches of launches and of waits their turn.
  void write_repeatedly(device_buffer<unsigned>& buffer, int skipped, unsigned value = 1) {
    for (int round = 0; round < 3; ++round)
      launch(write_all_but, cover(buffer.size()), buffer, skipped, value);
    synchronize();
  }

  /// Whether kernels have been told that all is written.
  template <class Buffer>
  static bool is_settled(const Buffer& buffer) {
    const detail::origin& from = detail::access::core(buffer).from();
    std::uint32_t state = 0;
    throw_on_error(cudaMemcpy(&state, from.state, sizeof state, cudaMemcpyDefault));
    return state == detail::key_of(from.id);
  }

  device_buffer<unsigned> result = filled(1, 0U);
};

TEST_F(Searches, DoNotOverlookOneWord) {
  for (const int skipped : {0, 15, 16, n / 2, n - 8, n - 1}) {
    device_buffer<unsigned> x("x", n);
    write_repeatedly(x, skipped);
    launch(read_one, {1, 1}, result, x, skipped);
    EXPECT_REPORT(caught_by_waiting(), uninitialized, "index " + std::to_string(skipped) + " of \"x\"");
  }
}

TEST_F(Searches, DoNotOverlookOneWordOfADownload) {
  device_buffer<unsigned> x(n + 100);
  write_repeatedly(x, n + 2);
  EXPECT_EQ(to_vector(x.subspan(2, n)), std::vector<unsigned>(n, 1));
  const auto warnings = warnings_of([&] { (void)to_vector(x.subspan(3, n)); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], uninitialized, "1 element");
}

TEST_F(Searches, DoNotOverlookTheEndOfARow) {
  pitched_buffer<unsigned> x(300, 251);
  for (int round = 0; round < 3; ++round) launch(write_matrix, cover(x.size()), x, 7 * 251 + 250);
  synchronize();
  EXPECT_EQ(warnings_of([&] { (void)to_vector(x); }).size(), 1U);
}

TEST_F(Searches, LeaveThePoisonLegalAsData) {
  device_buffer<unsigned> x(n);
  for (int round = 0; round < 2; ++round) launch(write_all_but, cover(n), x, -1, detail::poison);
  EXPECT_EQ(to_vector(x), std::vector<unsigned>(n, detail::poison));
}

TEST_F(Searches, SayNothingOfElementsThatAreAddedLater) {
  const stream held(non_blocking);
  device_buffer<unsigned> x("x", n, held);
  x.reserve(n + 1);
  support::preload(write_all_but, read_one);
  {
    support::gate gate;
    gate.close(held);
    for (int round = 0; round < 2; ++round) launch(write_all_but, cover(n).on(held), x, -1, 1);
    x.resize(n + 1);
  }
  launch(read_one, {1, 1, 0, held}, result, x, n);
  EXPECT_REPORT(caught_by_waiting(), uninitialized, "index " + std::to_string(n) + " of \"x\"");
}

TEST_F(Searches, DoNotReviveAFreedBuffer) {
  const stream queue;
  device_buffer<unsigned> x("x", n, queue);
  const device_span<const unsigned> view = x;
  for (int round = 0; round < 2; ++round) launch(write_all_but, cover(n).on(queue), x, -1, 1);
  x.reset();
  read_one<<<1, 1, 0, queue.get()>>>(result, view, 0);
  EXPECT_REPORT(caught_by_waiting(), stale_view, "\"x\"");
}

TEST_F(Searches, KeepNoLaunchWaiting) {
  const stream held(non_blocking);
  device_buffer<unsigned> x(n);
  support::preload(write_all_but);
  support::gate gate;
  gate.close_whole_device(held);
  for (int round = 0; round < 10; ++round) launch(write_all_but, cover(n).on(held), x, -1, 1);
  EXPECT_EQ(cudaStreamQuery(held.get()), cudaErrorNotReady);
}

#ifndef CUGUARD_EMULATOR  // Which consults every shadow anyway.
TEST_F(Searches, ComeBeforeTheSecondLaunch) {
  device_buffer<unsigned> flat(n);
  pitched_buffer<unsigned> padded(300, 251);
  for (int round = 0; round < 2; ++round) {
    EXPECT_FALSE(is_settled(flat) || is_settled(padded));
    launch(write_all_but, cover(n), flat, -1, 1);
    launch(write_matrix, cover(padded.size()), padded, -1);
  }
  EXPECT_TRUE(is_settled(flat));
  EXPECT_TRUE(is_settled(padded));
}

TEST_F(Searches, FollowAWaitForOtherKernels) {
  device_buffer<unsigned> x(n);
  write_all_but<<<n / 256 + 1, 256>>>(x, -1, 1);
  EXPECT_FALSE(is_settled(x));
  for (int wait = 0; wait < 8 && !is_settled(x); ++wait) synchronize();
  EXPECT_TRUE(is_settled(x));
}
#endif

__global__ void sum_lines(device_span<unsigned> out, device_mdspan<const unsigned, 2> m, int count) {
  const auto row = m.row(1);
  const auto column = m.column(2);
  unsigned sum = 0;
  for (int k = 0; k < count; ++k) sum += row[k] + column[k];
  out[0] = sum;
}

TEST_F(Searches, RowsAndColumnsKeepEveryCheck) {
  for (const int skipped : {1 * 4 + 3, 3 * 4 + 2}) {
    device_buffer<unsigned> m("m", 16);
    write_repeatedly(m, skipped);
    sum_lines<<<1, 1>>>(result, reshape(m, 4, 4), 3);
    EXPECT_EQ(load(result), 6U);
    sum_lines<<<1, 1>>>(result, reshape(m, 4, 4), 4);
    EXPECT_REPORT(caught_by_waiting(), uninitialized, "index 3 of");
  }
  auto m = filled("m", 20, 1U);
  const device_mdspan<const unsigned, 2> wide = reshape(m, 4, 5);
  launch(sum_lines, {1, 1}, result, wide, 5);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4");
  m.reset();
  sum_lines<<<1, 1>>>(result, wide, 1);
  EXPECT_REPORT(caught_by_waiting(), stale_view, "\"m\"");
}

}  // namespace
#endif
