// The standard's copies and fills check a range of a host view once.
#include "support/expect.hpp"
#include "support/gate.cuh"

#include <algorithm>
#include <list>
#include <sstream>

namespace {

using namespace cuguard;
using ints = std::vector<int>;

ints elements_of(const host_buffer<int>& buffer) { return {buffer.data(), buffer.data() + buffer.size()}; }

TEST(HostRanges, AreCopiedAndFilledAsAnyOthers) {
  host_buffer<int> a(4);
  host_buffer<int> b(4);
  const ints values{1, 2, 3, 4};
  EXPECT_TRUE(std::copy(values.begin(), values.end(), a.begin()) == a.end());
  std::fill(b.begin(), b.end(), 9);
  EXPECT_TRUE(std::copy_n(std::as_const(a).begin() + 1, 2, b.begin()) == b.begin() + 2);
  EXPECT_TRUE(std::fill_n(b.begin() + 3, 1U, 5) == b.end());
  EXPECT_EQ(elements_of(b), (ints{2, 3, 9, 5}));
  std::copy(a.begin() + 1, a.end(), a.begin());
  std::copy_n(values.data(), -1, a.begin());
  EXPECT_EQ(elements_of(a), (ints{2, 3, 4, 4}));

  double wider[4] = {};
  EXPECT_EQ(std::copy_n(a.begin(), 3, wider), wider + 3);
  EXPECT_EQ(wider[2], 4.0);
  std::list<int> linked;
  std::copy(b.begin(), b.end(), std::back_inserter(linked));
  std::copy(linked.begin(), linked.end(), a.begin());
  std::istringstream text("7 8");
  std::copy_n(std::istream_iterator<int>(text), 1, a.begin());
  EXPECT_EQ(elements_of(a), (ints{7, 3, 9, 5}));
}

#if CUGUARD_CHECKS
TEST(HostRanges, NameTheFirstElementThatIsOutOfBounds) {
  host_buffer<int> small("small", 3);
  ints values(5, 1);
  EXPECT_REFUSED(std::copy(values.begin(), values.end(), small.begin()), out_of_bounds,
                 "index 3 of \"small\"");
  EXPECT_REFUSED(std::copy_n(small.begin() + 1, 3, values.begin()), out_of_bounds, "index 3 of");
  EXPECT_REFUSED(std::fill_n(small.begin() - 1, 2, 0), out_of_bounds, "index -1 of");
}

TEST(HostRanges, OfAFreedBufferAreStale) {
  host_buffer<int> gone("gone", 3);
  const host_span<int> view = gone;
  gone.reset();
  EXPECT_REFUSED(std::fill(view.begin(), view.end(), 0), stale_view, "\"gone\"");
}

TEST(HostRanges, MayNotReachIntoATransfer) {
  const stream held(non_blocking);
  host_buffer<int> staging("staging", 8);
  device_buffer<int> device(4);
  ints values(8, 1);
  fill(staging, 2);
  support::gate gate;
  gate.close(held);
  upload_async(device, staging.subspan(4), held);
  std::copy_n(values.begin(), 4, staging.begin());
  std::copy(staging.begin(), staging.end(), values.begin());
  EXPECT_EQ(values, (ints{1, 1, 1, 1, 2, 2, 2, 2}));
  EXPECT_REFUSED(std::copy_n(values.begin(), 5, staging.begin()), unordered, "index 4");
}
#endif

}  // namespace
