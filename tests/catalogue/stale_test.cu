// Views that outlive their memory.
#include "support/expect.hpp"
#include "support/graph.hpp"
#include "support/kernels.cuh"
#include "support/unseen.hpp"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;
using support::entry;
using support::write_at;

TEST(Stale, Row37TheAddressHasANewOwner) {
  const stream s;
  for (const bool pooled : {false, true}) {
    const auto allocate = [&](const char* name) {
      return pooled ? device_buffer<int>(name, 64, s) : device_buffer<int>(name, 64);
    };
    const std::string allocated = entry("allocated", __LINE__ - 2);
    auto first = allocate("first");
    const device_span<int> view = first;
    first.reset();
    const std::string freed = entry("freed", __LINE__ - 1);
    auto second = allocate("second");
    fill(second, 7);
    // While it checks accesses, the emulator does not soon use an address again.
    EXPECT_EQ(view.data() == second.data(), !EMULATOR_SEES_ACCESSES);

    EXPECT_REFUSED(launch(write_at<int>, {1, 1}, view, 3), stale_view, "argument 1", "\"first\"", allocated,
                   freed);
    EXPECT_REFUSED(fill(view, 0), stale_view, "the destination of fill", "\"first\"");
    write_at<int><<<1, 1>>>(view, 3);
    EXPECT_REPORT(caught_by_waiting(), stale_view, "index 3 of \"first\"", support::write_at_place(),
                  allocated, freed);
    EXPECT_EQ(load(second, 3), 7);
  }
}

struct holder {
  device_ptr<const float> values;
};

__global__ void read_held(device_span<float> out, holder h) { out[0] = h.values[0]; }
__global__ void read_stored(device_span<float> out, device_ptr<const holder> h) { out[0] = h->values[0]; }
__global__ void store_view(device_ptr<holder> h, device_span<const float> values) { h->values = values; }

TEST(Stale, Row37InAStructOrInDeviceMemory) {
  device_buffer<float> out(1);
  device_buffer<holder> stored(1);
  holder held;
  {
    const auto values = to_device("values", std::vector{1.0F});
    held.values = values;
    launch(store_view, {1, 1}, stored, values);
    launch(read_stored, {1, 1}, out, stored);
  }
  EXPECT_EQ(load(out), 1.0F);
  launch(read_held, {1, 1}, out, held);
  EXPECT_REPORT(caught_by_waiting(), stale_view, "\"values\"", "destructor", entry("launched", __LINE__ - 1));
  launch(read_stored, {1, 1}, out, stored);
  EXPECT_REPORT(caught_by_waiting(), stale_view, "\"values\"");
}

TEST(Stale, Row37LongAfterItsRecordWasReused) {
  const stream s;
  device_span<int> view;
  {
    device_buffer<int> old(1, s);
    view = old;
  }
  for (int i = 0; i < 10'000; ++i) device_buffer<int>(1, s).reset();
  EXPECT_REFUSED(launch(write_at<int>, {1, 1}, view, 0), stale_view, "freed long ago");
  write_at<int><<<1, 1>>>(view, 0);
  EXPECT_REPORT(caught_by_waiting(), stale_view, "freed long ago");
}

TEST(Stale, Row37AViewOfAHostBuffer) {
  host_buffer<int> pinned("pinned", 4);
  const host_span<int> view = pinned;
  pinned = host_buffer<int>(4);
  EXPECT_REFUSED(view[1] = 0, stale_view, "index 1 of \"pinned\"", "by assigning it the buffer from");
}

TEST(Stale, Row38AViewFromBeforeAResize) {
  auto data = to_device("data", std::vector{1, 2});
  const device_span<int> view = data;
  data.resize(100);
  const std::string resized = entry("resized", __LINE__ - 1);
  EXPECT_REFUSED(launch(write_at<int>, {1, 1}, view, 0), stale_view, "\"data\" (2 x int)", resized);
  write_at<int><<<1, 1>>>(view, 0);
  EXPECT_REPORT(caught_by_waiting(), stale_view, resized);
}

TEST(Stale, Row49AGraphIsReplayedAfterItsBufferDied) {
  const stream s;
  auto data = to_device("data", std::vector{0});
  const support::graph graph(s, [&] { launch(write_at<int>, {1, 1, 0, s}, data, 0); });
  const std::string launched = entry("launched", __LINE__ - 1);
  graph.replay(s);
  EXPECT_EQ(load(data), 1);
  data.reset();
  for (int replay = 0; replay < 2; ++replay) {
    graph.replay(s);
    EXPECT_REPORT(caught_by_waiting(), stale_view, "\"data\"", launched, "in a graph");
  }
}

}  // namespace
#endif
