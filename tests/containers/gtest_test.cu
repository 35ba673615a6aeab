// The comparisons and the fault assertion of <cuguard/gtest.hpp>. examples/testing tests its listener.
#include <cuda_fp16.h>
#include <cuguard/gtest.hpp>

#if __has_include(<gmock/gmock-matchers.h>)
#include <gmock/gmock-matchers.h>
#endif

#include <limits>
#include <list>

namespace {

using namespace cuguard;
using gtest::elements_equal;
using gtest::elements_near;
using gtest::faults_with;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

std::string complaint(const testing::AssertionResult& result) {
  return result ? "it passed" : result.message();
}

__global__ void store_ones(device_span<int> x) { x[threadIdx.x] = 1; }

TEST(Comparisons, EitherSideMayBeOnTheDeviceOrTheHost) {
  const std::vector<float> values{1, 2, 3};
  const auto x = to_device("x", values);
  const int array[] = {1, 2, 3};
  EXPECT_TRUE(elements_equal(x, values));
  EXPECT_TRUE(elements_equal(values, x.span()));
  EXPECT_TRUE(elements_equal(x, x.clone()));
  EXPECT_TRUE(elements_equal(x, {1, 2, 3}));
  EXPECT_TRUE(elements_equal(x, array));
  EXPECT_TRUE(elements_equal(x, std::list<double>{1, 2, 3}));
  EXPECT_TRUE(elements_equal(device_buffer<int>(0), std::vector<int>()));

  device_buffer<bool> flags(2);
  fill(flags, true);
  EXPECT_TRUE(elements_equal(flags, {true, true}));
  EXPECT_FALSE(elements_equal(flags, {true, false}));
}

TEST(Comparisons, AFailureShowsWhere) {
  std::vector<int> values(2000, 7);
  const auto x = to_device("x", values);
  values[1000] = 9;
  EXPECT_EQ(complaint(elements_equal(x, values)),
            "\"x\" (2000 x int) differs in 1 of 2000 elements\n  [1000] is 7, expected 9\n"
            "  the largest difference is 2, at [1000]");
  EXPECT_NE(
      complaint(elements_equal(x, std::vector<int>(2000))).find("[7] is 7, expected 0\n  and 1992 more"),
      std::string::npos);
  EXPECT_EQ(complaint(elements_equal(x, {7})), "the sizes differ: \"x\" (2000 x int), expected (1 x int)");
  EXPECT_NE(complaint(elements_equal(std::vector<float>{1.0000001F}, {1})).find("is 1.0000001, expected 1"),
            std::string::npos);
  EXPECT_FALSE(elements_equal(std::vector<long long>{(1LL << 62) + 1}, {1LL << 62}));
  EXPECT_FALSE(elements_equal(std::vector<unsigned>{~0U}, {-1}));
}

TEST(Comparisons, MatricesAreComparedByShapeAndIndex) {
  pitched_buffer<int> m("m", 2, 3);
  upload(m, std::vector<int>{1, 2, 3, 4, 5, 6});
  const int same[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const int other_shape[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  EXPECT_TRUE(elements_equal(m, same));
  EXPECT_TRUE(elements_equal(m.span().column(2), {3, 6}));
  EXPECT_EQ(complaint(elements_equal(m, other_shape)),
            "the shapes differ: \"m\" (2 x 3 x int), expected (3 x 2 x int)");
  EXPECT_NE(complaint(elements_equal(m.span(), {1, 2, 3, 0, 5, 6})).find("[1, 0] is 4, expected 0"),
            std::string::npos);
}

TEST(Comparisons, NearAllowsAnAbsoluteAndARelativeError) {
  const auto x = to_device("x", std::vector<float>{1, 1000});
  EXPECT_TRUE(elements_near(x, {1.25, 1000.0}, 0.25));
  EXPECT_FALSE(elements_near(x, {1.25, 1000.0}, 0.2));
  EXPECT_TRUE(elements_near(x, {1, 1001}, 0, 1e-3));
  EXPECT_FALSE(elements_near(x, {1, 1002}, 0, 1e-3));
  EXPECT_TRUE(elements_near(to_device(std::vector<__half>{__float2half(0.1F)}), {0.1}, 1e-4));
  EXPECT_TRUE(elements_near(std::vector<float2>{{1, 2}}, {double2{1, 2.5}}, 0.5));
  EXPECT_FALSE(elements_equal(std::vector<float2>{{1, 2}}, {float2{1, 2.5F}}));
  EXPECT_THROW(elements_near(x, x, -1), std::invalid_argument);
  EXPECT_THROW(elements_near(x, x, 0, not_a_number), std::invalid_argument);
}

TEST(Comparisons, ANanOrAnInfinityMatchesOnlyItself) {
  const auto x = to_device(std::vector<float>{not_a_number, infinite});
  EXPECT_TRUE(elements_equal(x, {not_a_number, infinite}));
  EXPECT_FALSE(elements_near(x, {0.0F, infinite}, infinite));
  EXPECT_FALSE(elements_near(x, {not_a_number, -infinite}, 1, 1));
}

TEST(Comparisons, MissingElementsMatchNothing) {
  EXPECT_EQ(complaint(elements_equal(device_buffer<int>(), std::vector<int>())), "(0 x int) is unallocated");
  EXPECT_FALSE(elements_equal(device_span<int>(), {1}));
#if CUGUARD_CHECKS
  device_buffer<float> x("x", 1);
  EXPECT_EQ(complaint(elements_equal(x, {not_a_number})),
            "\"x\" (1 x float) differs in 1 of 1 element\n  [0] is unwritten, expected nan");
  const device_span<float> view = x;
  x.reset();
  EXPECT_EQ(complaint(elements_equal(std::vector<float>{1}, view)),
            "the expected \"x\" (1 x float) is stale");
#endif
}

TEST(Comparisons, TheyAreMatchersToo) {
  const auto x = to_device("x", std::vector<float>{1, 2});
  const testing::Matcher<const device_buffer<float>&> matcher = elements_near({1, 3}, 0.5);
  std::ostringstream text;
  matcher.DescribeTo(&text);
  matcher.ExplainMatchResultTo(x, &(text << "; "));
  EXPECT_EQ(text.str(),
            "is within 0.5 of (2 x int) [1, 3]; where \"x\" (2 x float) differs in 1 of 2 elements\n"
            "  [1] is 2, expected 3\n  the largest difference is 1, at [1]");
#ifdef EXPECT_THAT
  EXPECT_THAT(x, elements_equal({1, 2}));
  EXPECT_THAT(x.span(), testing::Not(elements_equal(std::vector<float>{2, 1})));
  EXPECT_THAT(reshape(x, 1, 2), elements_near(x, 0, 1e-6));
#endif
}

TEST(FaultAssertion, ItPassesOnlyForThatKind) {
  device_buffer<int> x("x", 2);
  CUGUARD_EXPECT_FAULT(errc::size_mismatch, upload(x, std::vector<int>{1, 2, 3}));
  EXPECT_EQ(complaint(faults_with(errc::overlap,
                                  [&] {
                                    launch(store_ones, {1, 2}, x);
                                  }))
                .find("expected overlap, but nothing was reported"),
            0U);
  EXPECT_EQ(complaint(faults_with(errc::overlap, [&] { return x.subspan(3); }))
                .find("expected only overlap, but got:\ncuguard: out of bounds"),
            0U);
  EXPECT_THROW(faults_with(errc::cuda, [] { throw std::logic_error("not ours"); }), std::logic_error);
}

#if CUGUARD_CHECKS
TEST(FaultAssertion, ItWaitsForKernelsAndTakesAllTheirFaults) {
  device_buffer<int> x("x", 1), y("y", 1);
  const stream first, second;
  CUGUARD_ASSERT_FAULT(errc::out_of_bounds, store_ones<<<1, 2>>>(x));
  CUGUARD_EXPECT_FAULT(errc::out_of_bounds, {
    launch(store_ones, launch_config(1, 2).on(first), x);
    launch(store_ones, launch_config(1, 2).on(second), y);
  });
}

TEST(FaultAssertion, AWarningCounts) {
  const device_buffer<int> x("x", 1);
  CUGUARD_EXPECT_FAULT(errc::uninitialized, (void)to_vector(x));
}

TEST(FaultAssertion, AnEarlierFaultIsNotTakenForTheStatements) {
  device_buffer<int> x("x", 1);
  launch(store_ones, {1, 2}, x);
  EXPECT_EQ(complaint(faults_with(errc::out_of_bounds, [] {})).find("the statement was not run"), 0U);
}
#endif

}  // namespace
