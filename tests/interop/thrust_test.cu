// Thrust comes first here, since its headers may be included in any order with ours.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <cuguard/thrust.hpp>

#include "support/arena.hpp"
#include "support/expect.hpp"
#include "support/kernels.cuh"
#include "support/thread_end.hpp"

namespace {

using cuguard::exec_policy;
using cuguard::to_device;
using cuguard::to_vector;
using ints = std::vector<int>;

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};
struct square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};
struct by_tens {
  __host__ __device__ bool operator()(int a, int b) const { return a / 10 < b / 10; }
};
struct product {
  __host__ __device__ int operator()(thrust::tuple<int, int> t) const {
    return thrust::get<0>(t) * thrust::get<1>(t);
  }
};

TEST(Thrust, SortsWithAStoredPolicy) {
  ints values(100'003);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * 7919 % 1009);
  const cuguard::stream s(cuguard::non_blocking);
  const auto policy = exec_policy(s);
  cuguard::device_buffer<int> x(values.size(), s);
  cuguard::upload_async(x, values, s);
  thrust::sort(policy, x.begin(), x.end());
  std::sort(values.begin(), values.end());
  EXPECT_EQ(to_vector(x), values);
}

TEST(Thrust, SortsInAThreadLocalsDestructor) {
  support::run_before_and_at_thread_end([] {
    auto keys = to_device(ints{3, 1, 2});
    thrust::sort(exec_policy(), keys.begin(), keys.end());
    EXPECT_EQ(to_vector(keys), (ints{1, 2, 3}));
  });
  EXPECT_TRUE(cuguard::live_allocations().allocations.empty());
}

TEST(Thrust, SortsStablyWithoutAPolicy) {
  auto x = to_device(ints{25, 13, 21, 11});
  thrust::stable_sort(x.begin(), x.end(), by_tens{});
  EXPECT_EQ(to_vector(x), (ints{13, 11, 25, 21}));
}

TEST(Thrust, SortsZippedRanges) {
  auto a = to_device(ints{2, 1, 1}), b = to_device(ints{3, 5, 4});
  const auto pairs = thrust::make_zip_iterator(a.begin(), b.begin());
  thrust::sort(pairs, pairs + 3);
  EXPECT_EQ(to_vector(b), (ints{4, 5, 3}));
}

TEST(Thrust, SortsByKey) {
  auto keys = to_device(ints{3, 1, 2}), values = to_device(ints{30, 10, 20});
  thrust::sort_by_key(exec_policy(), keys.begin(), keys.end(), values.begin());
  EXPECT_EQ(to_vector(values), (ints{10, 20, 30}));
}

TEST(Thrust, ReducesAConstBuffer) {
  const auto x = to_device(ints{1, 2, 3});
  EXPECT_EQ(thrust::reduce(x.begin(), x.end()), 6);
  EXPECT_EQ(thrust::reduce(x.end(), x.end()), 0);
}

TEST(Thrust, RunsBehindTheWorkOfItsStream) {
  const cuguard::stream s(cuguard::non_blocking);
  cuguard::device_buffer<int> x(100);
  cuguard::launch(support::dawdle<>, {1, 1, 0, s});
  cuguard::launch(support::iota<int>, cuguard::cover(x.size()).on(s), x);
  EXPECT_EQ(thrust::transform_reduce(exec_policy(s), x.begin(), x.end(), square{}, 0, thrust::plus<int>{}),
            328'350);
}

TEST(Thrust, ReducesByKey) {
  auto keys = to_device(ints{1, 1, 2}), values = to_device(ints{3, 4, 5});
  cuguard::device_buffer<int> groups(2), sums(2);
  const auto ends = thrust::reduce_by_key(exec_policy(), keys.begin(), keys.end(), values.begin(),
                                          groups.begin(), sums.begin());
  EXPECT_TRUE(ends.second == sums.end());
  EXPECT_EQ(to_vector(sums), (ints{7, 5}));
}

TEST(Thrust, TransformsZippedRanges) {
  auto a = to_device(ints{1, 2}), b = to_device(ints{3, 4});
  const auto pairs = thrust::make_zip_iterator(a.begin(), b.begin());
  thrust::transform(pairs, pairs + 2, a.begin(), product{});
  EXPECT_EQ(to_vector(a), (ints{3, 8}));
}

TEST(Thrust, ScansATransformedRange) {
  auto x = to_device(ints{1, 2, 3});
  cuguard::device_buffer<int> sums(3);
  const auto squares = thrust::make_transform_iterator(x.begin(), square{});
  thrust::inclusive_scan(squares, squares + 3, sums.begin());
  EXPECT_EQ(to_vector(sums), (ints{1, 5, 14}));
}

TEST(Thrust, ScansInPlace) {
  auto x = to_device(ints{1, 2, 3});
  thrust::exclusive_scan(exec_policy(), x.begin(), x.end(), x.begin());
  EXPECT_EQ(to_vector(x), (ints{0, 1, 3}));
}

TEST(Thrust, CopiesInAllDirections) {
  const ints in{1, 2, 3};
  ints out(3);
  cuguard::device_buffer<int> a(3), b(3);
  thrust::copy(in.begin(), in.end(), a.begin());
  thrust::copy(a.begin(), a.end(), b.begin());
  thrust::copy(b.begin(), b.end(), out.begin());
  EXPECT_EQ(out, in);
}

TEST(Thrust, CopiesThoseThatMatch) {
  auto x = to_device(ints{1, 2, 3});
  cuguard::device_buffer<int> odd(2);
  EXPECT_TRUE(thrust::copy_if(exec_policy(), x.begin(), x.end(), odd.begin(), is_odd{}) == odd.end());
  EXPECT_EQ(to_vector(odd), (ints{1, 3}));
}

TEST(Thrust, FillsAndNumbers) {
  cuguard::device_buffer<int> x(4);
  thrust::fill(x.begin(), x + 2, 7);
  thrust::sequence(exec_policy(), x + 2, x.end());
  EXPECT_EQ(to_vector(x), (ints{7, 7, 0, 1}));
}

TEST(Thrust, DropsRepeats) {
  auto x = to_device(ints{1, 1, 2, 2});
  EXPECT_EQ(thrust::unique(exec_policy(), x.begin(), x.end()) - x.begin(), 2);
  EXPECT_EQ(cuguard::load(x, 1), 2);
}

TEST(Thrust, RemovesThoseThatMatch) {
  auto x = to_device(ints{1, 2, 3});
  EXPECT_EQ(thrust::remove_if(exec_policy(), x.begin(), x.end(), is_odd{}) - x.begin(), 1);
  EXPECT_EQ(cuguard::load(x), 2);
}

TEST(Thrust, FindsTheExtremes) {
  const auto x = to_device(ints{2, 9, 1});
  EXPECT_EQ(cuguard::load(thrust::max_element(x.begin(), x.end())), 9);
  EXPECT_EQ(thrust::min_element(exec_policy(), x.begin(), x.end()) - x.begin(), 2);
}

TEST(Thrust, Counts) {
  const auto x = to_device(ints{2, 9, 2});
  EXPECT_EQ(thrust::count(x.begin(), x.end(), 2), 2);
}

TEST(Thrust, Finds) {
  const auto x = to_device(ints{2, 9, 2});
  EXPECT_EQ(thrust::find(exec_policy(), x.begin(), x.end(), 9) - x.begin(), 1);
}

TEST(Thrust, Compares) {
  const auto x = to_device(ints{1, 2, 1, 2});
  EXPECT_TRUE(thrust::equal(x.begin(), x + 2, x + 2));
  EXPECT_FALSE(thrust::equal(x.begin(), x + 2, x + 1));
}

TEST(Thrust, Gathers) {
  auto map = to_device(ints{2, 0}), x = to_device(ints{5, 6, 7});
  cuguard::device_buffer<int> out(2);
  thrust::gather(exec_policy(), map.begin(), map.end(), x.begin(), out.begin());
  EXPECT_EQ(to_vector(out), (ints{7, 5}));
}

TEST(Thrust, SearchesASortedRange) {
  const auto x = to_device(ints{1, 3, 5});
  EXPECT_EQ(thrust::lower_bound(exec_policy(), x.begin(), x.end(), 4) - x.begin(), 2);
}

TEST(Thrust, MakesAVectorFromARange) {
  auto x = to_device(ints{1, 2, 3});
  const thrust::device_vector<int> v(x.begin(), x.end());
  EXPECT_EQ(static_cast<int>(v[2]), 3);
}

TEST(Thrust, NeverRunsOnTheHost) {
  auto x = to_device(ints{1, 2, 3});
  EXPECT_REPORT(support::caught([&] { thrust::fill(thrust::host, x.begin(), x.end(), 0); }),
                wrong_memory_space, "cuguard");
}

template <class Vector, class = void>
constexpr bool has_view = false;
template <class Vector>
constexpr bool has_view<Vector, std::void_t<decltype(cuguard::view(std::declval<Vector>()))>> = true;
static_assert(has_view<thrust::device_vector<int>&> && !has_view<thrust::device_vector<int>>);

TEST(Thrust, TakesTemporariesFromTheDefaultResource) {
  support::arena memory;
  auto x = to_device(ints{3, 1, 2});
  cuguard::set_default_resource(&memory);
  auto policy = exec_policy();
  thrust::sort(policy, x.begin(), x.end());
#ifdef CUGUARD_EMULATOR  // Whose sort needs none.
  thrust::return_temporary_buffer(policy, thrust::get_temporary_buffer<int>(policy, 4).first, 4);
#endif
  cuguard::set_default_resource(nullptr);
  EXPECT_GT(memory.allocations, 0);
  EXPECT_EQ(to_vector(x), (ints{1, 2, 3}));
}

// The first few are from cudaMalloc, unless an earlier test has started the pool. So this has its own
// process.
TEST(ThrustDeathTest, KeepsItsFirstTemporariesUntilATrim) {
  const auto run = [] {
    auto policy = exec_policy();
    const auto use_temporary = [&] {
      int* const first = thrust::raw_pointer_cast(thrust::get_temporary_buffer<int>(policy, 1000).first);
      cuguard::fill(cuguard::borrow("temporary", first, 1000), 1);
      thrust::return_temporary_buffer(policy, first, 1000);
      return cuguard::pool_bytes();
    };
    const std::size_t held = use_temporary();
    const bool is_reused = held >= 1000 * sizeof(int) && use_temporary() == held;
    cuguard::trim_pool();
    std::exit(is_reused && cuguard::pool_bytes() == 0 ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(Thrust, GivesKernelsAViewOfAVector) {
  thrust::device_vector<int> v(3);
  cuguard::launch(support::iota<int>, cuguard::cover(v.size()), cuguard::view(v));
  EXPECT_EQ(to_vector(cuguard::view(std::as_const(v))), (ints{0, 1, 2}));
}

#if CUGUARD_CHECKS
TEST(Thrust, ThrowsABadIndexFromTheAlgorithm) {
  auto map = to_device(ints{3}), x = to_device("x", ints{5, 6, 7});
  const auto e =
      support::caught([&] { thrust::gather(exec_policy(), map.begin(), map.end(), x.begin(), map.begin()); });
  EXPECT_REPORT(e, out_of_bounds, "index 3 of \"x\"", "detected   thrust_test.cu");
}

TEST(Thrust, ReportsAnOverrunWithoutAPolicyByTheNextWait) {
  cuguard::device_buffer<int> x("x", 3);
  const auto e = support::caught([&] {
    thrust::fill(x.begin(), x.end() + 1, 7);
    cuguard::synchronize();
  });
  EXPECT_REPORT(e, out_of_bounds, "index 3 of \"x\"");
}
#endif

}  // namespace
