#include "scale.cuh"

#include <gtest/gtest.h>

TEST(Scale, MultipliesEachElement) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  cuguard::launch(scale, cuguard::cover(3), x, 3, 2.0f);
  EXPECT_EQ(cuguard::to_vector(x), (std::vector<float>{2, 4, 6}));
}

TEST(Scale, ReportsACountThatIsTooLarge) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  cuguard::launch(scale, cuguard::cover(4), x, 4, 2.0f);
  try {
    cuguard::synchronize();
    FAIL() << "no fault";
  } catch (const cuguard::error& e) {
    EXPECT_EQ(e.kind(), cuguard::errc::out_of_bounds);
    EXPECT_EQ(e.index(), 3);
  }
}
