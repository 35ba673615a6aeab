// GoogleTest, and the memory resources of CCCL and RMM.
#include <cuguard/gtest.hpp>

#if CUDART_VERSION >= 12060
#include <cuguard/cccl.hpp>
#endif

#include "parts.hpp"

namespace {

using cuguard::errc;
using cuguard::gtest::elements_equal;
using cuguard::gtest::elements_near;
using cuguard::gtest::faults_with;
using buffer = cuguard::device_buffer<int>;

static_assert(std::is_base_of_v<testing::TestEventListener, cuguard::gtest::listener> &&
              std::is_default_constructible_v<cuguard::gtest::listener>);

bool matches(const buffer& a, const testing::Matcher<const buffer&>& matcher) { return matcher.Matches(a); }

TEST(Passes, Comparisons) {
  const buffer a = cuguard::to_device(ints{10, 20});
  CHECK(elements_equal(a, ints{10, 20}) && elements_equal(a.span(), {10, 20}) &&
        !elements_equal(a, {10, 21}));
  CHECK(elements_near(a, {10, 21}, 1) && !elements_near(a, {10, 22}, 1));
  CHECK(elements_near(a, ints{10, 21}, 0, 0.1) && !elements_near(a, ints{12, 20}, 0, 0.1));
  CHECK(matches(a, elements_equal({10, 20})) && !matches(a, elements_equal(ints{10})));
  CHECK(matches(a, elements_near({11, 20}, 1)) && matches(a, elements_near(ints{11, 20}, 0, 0.1)));
  CHECK(testing::PrintToString(a) == to_string(a));
  EXPECT_THROW(elements_near(a, {10, 20}, -1), std::invalid_argument);
}

TEST(Fails, WithAFaultThatItNeverCollects) {
  buffer a(1);
  launch_overrun(a);
}

TEST(Fails, WithAWarning) {
  const buffer never_written(1);
  (void)to_vector(never_written);
}

TEST(Fails, WithAnUnreadError) { (void)cudaSetDevice(-1); }

TEST(Fails, WithoutTheExpectedFault) { CUGUARD_EXPECT_FAULT(errc::out_of_bounds, cuguard::synchronize()); }

TEST(Passes, FaultAssertions) {
  buffer a(1);
  CHECK(faults_with(errc::out_of_bounds, [&] { launch_overrun(a); }));
  CHECK(!faults_with(errc::overlap, [&] { launch_overrun(a); }));
  CUGUARD_EXPECT_FAULT(errc::size_mismatch, upload(a, ints{1, 2}));
  CUGUARD_ASSERT_FAULT(errc::out_of_bounds, launch_overrun(a));
}

#if CUDART_VERSION >= 12060
/// The calls of a resource since CCCL 3.1.
struct stream_first {
  void* allocate(cuda::stream_ref on, std::size_t bytes, std::size_t) {
    return memory->allocate(bytes, on.get());
  }
  void deallocate(cuda::stream_ref on, void* p, std::size_t bytes, std::size_t) noexcept {
    memory->deallocate(p, bytes, on.get());
  }

  recording_resource* memory;
};

/// Those from before.
struct stream_last {
  void* allocate_async(std::size_t bytes, std::size_t, cuda::stream_ref on) {
    return memory->allocate(bytes, on.get());
  }
  void deallocate_async(void* p, std::size_t bytes, std::size_t, cuda::stream_ref on) {
    memory->deallocate(p, bytes, on.get());
  }

  recording_resource* memory;
};
#endif

}  // namespace

void check_cccl() {
#if CUDART_VERSION >= 12060
  recording_resource memory;
  stream_first newer{&memory};
  stream_last older{&memory};
  auto by_reference = cuguard::from_cccl(newer);
  auto by_pointer = cuguard::from_cccl(&older);
  auto by_value = cuguard::from_cccl(stream_first{&memory});
  const cuguard::stream s;
  const recording_resource::request one_int{sizeof(int), s.get()};
  {
    const buffer a(1, s, by_reference), b(1, s, by_pointer), c(1, s, by_value);
    CHECK(memory.live == 3 && memory.allocated == one_int);
  }
  CHECK(memory.live == 0 && memory.freed == one_int);
#endif
}

/// The suite `Fails` must fail, so GoogleTest prints nothing and the results are checked here.
void check_gtest() {
  testing::InitGoogleTest();
  testing::UnitTest& all = *testing::UnitTest::GetInstance();
  delete all.listeners().Release(all.listeners().default_result_printer());
  CHECK(cuguard::gtest::install_listener());
  CHECK(RUN_ALL_TESTS() != 0);
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    const bool must_fail = std::string(suite.name()) == "Fails";
    for (int k = 0; k < suite.total_test_count(); ++k) {
      const testing::TestInfo& test = *suite.GetTestInfo(k);
      check(test.result()->Failed() == must_fail, test.name(), test.file(), test.line());
    }
  }
}
