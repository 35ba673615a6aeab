#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <algorithm>
#include <array>
#include <numeric>

namespace {

using namespace cuguard;
using std::is_convertible_v;

static_assert(std::is_trivially_copyable_v<device_span<int>> &&
              std::is_trivially_copyable_v<device_ptr<int>> && std::is_trivially_copyable_v<host_span<int>>);
static_assert(CUGUARD_CHECKS || (sizeof(device_span<int>) == 16 && sizeof(device_ptr<int>) == 8));
static_assert(std::is_same_v<decltype(device_span<int>()[0]), int&>);

static_assert(is_convertible_v<device_span<int>, device_span<const int>>);
static_assert(is_convertible_v<device_span<int>, device_ptr<const int>>);
static_assert(is_convertible_v<const device_buffer<int>&, device_span<const int>>);
static_assert(!is_convertible_v<device_span<const int>, device_span<int>>);
static_assert(!is_convertible_v<const device_buffer<int>&, device_ptr<int>>);
static_assert(!is_convertible_v<device_buffer<int>, device_span<const int>>);
static_assert(!is_convertible_v<const device_buffer<int>, device_ptr<const int>>);
static_assert(!is_convertible_v<host_buffer<int>, host_span<const int>>);
static_assert(!is_convertible_v<device_ptr<int>, int*> && !is_convertible_v<int*, device_ptr<int>>);
static_assert(!is_convertible_v<device_span<int>&, host_span<int>>);
static_assert(!is_convertible_v<device_buffer<int>&, host_span<int>>);
static_assert(!is_convertible_v<host_buffer<int>&, device_span<int>>);
static_assert(!is_convertible_v<std::vector<int>, host_span<int>>);

struct node {
  device_ptr<node> next;
  int value;
};

__global__ void walk(device_span<int> out, device_ptr<const node> n) {
  for (out[0] = 0; n != nullptr; n = n->next) out[0] += n->value;
}

TEST(Views, AStructMayPointToItsOwnType) {
  device_buffer<node> nodes(2);
  upload(nodes, std::vector<node>{{nodes + 1, 3}, {nullptr, 4}});
  device_buffer<int> out(1);
  launch(walk, {1, 1}, out, nodes);
  EXPECT_EQ(load(out), 7);
}

enum unscoped { second = 1 };

__global__ void arithmetic(device_span<long long> out, device_span<const int> in) {
  device_ptr<const int> one_based = in.begin() - 1;
  out[0] = one_based[1];
  out[second] = *(2U + one_based);
  out[2] = *one_based++.operator+(3);
  out[3] = in.end() - one_based;
  out[4] = (in + 4) == in.end() && in.begin() < in.end() && in.last(1).begin() >= in.first(2).end();
  out[5] = 0;
  for (const int value : in.subspan(1)) out[5] += value;
}

TEST(Views, PointersMoveAnywhereAndAreCheckedOnlyOnAccess) {
  const auto in = to_device(std::vector{10, 20, 30, 40});
  device_buffer<long long> out(6);
  launch(arithmetic, {1, 1}, out, in);
  EXPECT_EQ(to_vector(out), (std::vector<long long>{10, 20, 30, 4, 1, 90}));
}

TEST(Views, HostSpansComeFromAnyContiguousContainer) {
  std::vector vector{3, 1, 2};
  const std::array array{4, 5};
  int builtin[] = {6};
  const auto sum = [](host_span<const int> s) { return std::accumulate(s.begin(), s.end(), 0); };
  EXPECT_EQ(sum(vector) + sum(array) + sum(builtin) + sum({vector.data(), 1}), 24);

  const host_span<int> view = vector;
  std::sort(view.begin(), view.end());
  EXPECT_EQ(vector, (std::vector{1, 2, 3}));
  EXPECT_EQ(view.last(1)[0], 3);
  EXPECT_REFUSED(view.first(4), out_of_bounds, "elements 0 to 4");
}

#if CUGUARD_CHECKS
TEST(Views, HostAccessesAreChecked) {
  host_buffer<short> pinned("pinned", 3);
  EXPECT_REFUSED(pinned[3] = 0, out_of_bounds, "index 3 of \"pinned\"");
  EXPECT_REFUSED(*pinned.end() = 0, out_of_bounds, "index 3 of \"pinned\"");
  EXPECT_REFUSED(host_span<int>()[0] = 0, unallocated, "null view");
}
#endif

}  // namespace
