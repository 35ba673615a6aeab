#include "scale.cuh"

#include <cuguard/gtest.hpp>

using cuguard::gtest::elements_equal;
using cuguard::gtest::elements_near;

// Once in the program: from here on, a fault or a warning fails the test that caused it.
const bool listening = cuguard::gtest::install_listener();

TEST(Scale, MultipliesEachElement) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  cuguard::launch(scale, cuguard::cover(3), x, 3, 2.0f);
  EXPECT_TRUE(elements_equal(x, {2, 4, 6}));
}

TEST(Scale, IsCloseToTheExactProduct) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  cuguard::launch(scale, cuguard::cover(3), x, 3, 0.1f);
  EXPECT_TRUE(elements_near(x, {0.1, 0.2, 0.3}, 1e-6));
}

TEST(Scale, ReportsACountThatIsTooLarge) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  CUGUARD_EXPECT_FAULT(cuguard::errc::out_of_bounds, cuguard::launch(scale, cuguard::cover(4), x, 4, 2.0f));
}
