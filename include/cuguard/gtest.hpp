// For tests that use GoogleTest: a listener, comparisons of elements, and an assertion that a statement
// faults. None of it needs gMock. Buffers and views in a failure's message are printed by
// <cuguard/print.hpp>.
#pragma once

#include <gtest/gtest.h>
#include <cuguard/detail/comparison.hpp>
#include <cuguard/detail/findings.hpp>
#include <cuguard/print.hpp>

#include <initializer_list>
#include <memory>

namespace cuguard {
namespace gtest {

/// Makes each fault, warning and unread CUDA error a failure of the test that caused it, and skips the tests
/// that follow a lost context. It sets `CUGUARD_WARNINGS=error` unless that is set, because a warning that is
/// not thrown comes only once for each line.
class listener : public ::testing::EmptyTestEventListener {
 public:
  listener() { detail::throw_warnings_by_default(); }

  void OnTestStart(const ::testing::TestInfo&) override {
    outer_handler_ = set_warning_handler(fail_with);
    if (context_lost_) GTEST_SKIP() << "an earlier test lost the CUDA context";
  }

  // This runs after the fixture has died, so it also collects what destructors found.
  void OnTestEnd(const ::testing::TestInfo&) override {
    set_warning_handler(fail_with);  // The test's own handler may refer to its dead variables.
    fail_with_leftovers();
    set_warning_handler(std::move(outer_handler_));
  }

  void OnTestSuiteEnd(const ::testing::TestSuite&) override { fail_with_leftovers(); }

 private:
  static void fail_with(const error& finding) {
    const ::testing::TestInfo* const test = ::testing::UnitTest::GetInstance()->current_test_info();
    ADD_FAILURE_AT(test != nullptr ? test->file() : nullptr, test != nullptr ? test->line() : -1)
        << finding.what();
  }

  void fail_with_leftovers() {
    if (context_lost_) return;
    const cudaError_t unread = detail::take_last_error();
    for (const error& fault : detail::collect_all_faults({})) {
      fail_with(fault);
      context_lost_ = fault.context_lost();
    }
    if (unread != cudaSuccess && !context_lost_) {
      const std::string text = std::string("cudaGetLastError() was left with ") + cudaGetErrorName(unread);
      fail_with(error({}, text.c_str()));
    }
  }

  std::function<void(const error&)> outer_handler_;
  bool context_lost_ = false;
};

}  // namespace gtest

namespace detail {

/// Appends the listener as the tests start. By then GoogleTest has chosen its printer, which must come
/// earlier in the list to see the listener's failures.
class listener_installer : public ::testing::Environment {
  void SetUp() override {
    if (waiting_ != nullptr) ::testing::UnitTest::GetInstance()->listeners().Append(waiting_.release());
  }

  std::unique_ptr<gtest::listener> waiting_ = std::make_unique<gtest::listener>();
};

inline ::testing::AssertionResult fails_if(const std::optional<std::string>& problem) {
  return problem ? ::testing::AssertionFailure() << *problem : ::testing::AssertionSuccess();
}

inline namespace CUGUARD_MODE {

/// Holds a copy of the expected elements, whose type is E.
template <likeness Wanted, class E>
class elements_matcher {
 public:
  using is_gtest_matcher = void;

  elements_matcher(compared_side expected, tolerance allowed, site at)
      : expected_(std::make_shared<const compared_side>(std::move(expected))), allowed_(allowed), at_(at) {}

  template <class Actual>
  std::optional<std::string> differences(const Actual& actual) const {
    return find_differences(side_to_compare(actual, at_), *expected_,
                            match_elements<Wanted, typename compared_element<Actual>::type, E>, allowed_);
  }

  template <class Actual>
  bool MatchAndExplain(const Actual& actual, std::ostream* explanation) const {
    const std::optional<std::string> found = differences(actual);
    if (found && explanation != nullptr) *explanation << "where " << *found;
    return !found;
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << describe_expectation(*expected_, allowed_); }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "is not " << describe_expectation(*expected_, allowed_);
  }

 private:
  std::shared_ptr<const compared_side> expected_;  // GoogleTest copies a matcher often.
  tolerance allowed_;
  site at_;
};

template <likeness Wanted, class Expected>
elements_matcher<Wanted, typename compared_element<Expected>::type> matcher_for(const Expected& expected,
                                                                                tolerance allowed, site at) {
  return {side_to_compare(expected, at), allowed, at};
}

}  // namespace CUGUARD_MODE

template <class X>
using if_range = require<is_comparable_range<X>>;

}  // namespace detail

namespace gtest {

/// Adds one `listener` to the program, however often it is called before `RUN_ALL_TESTS`. With `gtest_main`,
/// write `const bool listening = cuguard::gtest::install_listener();` at the top level of any one file.
inline bool install_listener() {
  static const bool installed =
      ::testing::AddGlobalTestEnvironment(new detail::listener_installer) != nullptr;
  return installed;
}

// Each side of a comparison is an owner, a view with a size or a host container, and the expected one may be
// a list in braces. Numbers of different types are compared by value. A NaN matches only a NaN, and an
// unwritten element nothing. They wait as printing does.

/// For `EXPECT_TRUE(elements_equal(actual, expected))`.
template <class Actual, class Expected, detail::if_range<Expected> = 0>
::testing::AssertionResult elements_equal(const Actual& actual, const Expected& expected,
                                          source_line at = detail::site::here()) {
  return detail::fails_if(detail::matcher_for<detail::likeness::equal>(expected, {}, at).differences(actual));
}
template <class Actual, class T>
::testing::AssertionResult elements_equal(const Actual& actual, std::initializer_list<T> expected,
                                          source_line at = detail::site::here()) {
  return elements_equal(actual, std::vector<T>(expected), at);
}

/// For `EXPECT_THAT(actual, elements_equal(expected))`. It copies the expected elements at once.
template <class Expected>
auto elements_equal(const Expected& expected, source_line at = detail::site::here()) {
  return detail::matcher_for<detail::likeness::equal>(expected, {}, at);
}
template <class T>
auto elements_equal(std::initializer_list<T> expected, source_line at = detail::site::here()) {
  return elements_equal(std::vector<T>(expected), at);
}

/// The same, where each element may be off by `absolute + relative * |expected|`. Throws
/// `std::invalid_argument` if either is negative or a NaN.
template <class Expected>
auto elements_near(const Expected& expected, double absolute, double relative = 0,
                   source_line at = detail::site::here()) {
  return detail::matcher_for<detail::likeness::near>(expected, detail::checked_tolerance(absolute, relative),
                                                     at);
}
template <class T>
auto elements_near(std::initializer_list<T> expected, double absolute, double relative = 0,
                   source_line at = detail::site::here()) {
  return elements_near(std::vector<T>(expected), absolute, relative, at);
}
template <class Actual, class Expected, detail::if_range<Expected> = 0>
::testing::AssertionResult elements_near(const Actual& actual, const Expected& expected, double absolute,
                                         double relative = 0, source_line at = detail::site::here()) {
  return detail::fails_if(elements_near(expected, absolute, relative, at).differences(actual));
}
template <class Actual, class T>
::testing::AssertionResult elements_near(const Actual& actual, std::initializer_list<T> expected,
                                         double absolute, double relative = 0,
                                         source_line at = detail::site::here()) {
  return elements_near(actual, std::vector<T>(expected), absolute, relative, at);
}

/// Calls `statement` and waits for the devices. It succeeds if that gives errors, faults or warnings of that
/// kind and of no other. It fails without the call if earlier work has left a fault.
template <class Statement>
::testing::AssertionResult faults_with(errc kind, Statement&& statement,
                                       source_line at = detail::site::here()) {
  return detail::fails_if(detail::find_unmet_fault(
      kind, [&] { static_cast<void>(statement()); }, at));
}

}  // namespace gtest
}  // namespace cuguard

/// `faults_with` as an assertion. The kind comes first, so that the statement may hold commas.
#define CUGUARD_EXPECT_FAULT(kind, ...) EXPECT_TRUE(::cuguard::gtest::faults_with(kind, [&] { __VA_ARGS__; }))
#define CUGUARD_ASSERT_FAULT(kind, ...) ASSERT_TRUE(::cuguard::gtest::faults_with(kind, [&] { __VA_ARGS__; }))
