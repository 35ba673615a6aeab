// Which line and name a buffer has, when the user's code is not what constructs it.
#include "support/expect.hpp"

#include <memory>

namespace {

using namespace cuguard;

device_buffer<float> make_field(int n, source_line at = source_line::current()) { return {"field", n, at}; }

template <class Line, class = void>
constexpr bool is_made_by_braces = false;
template <class Line>
constexpr bool is_made_by_braces<Line, std::void_t<decltype(Line{})>> = true;
static_assert(!is_made_by_braces<source_line>);

TEST(Lines, AWrapperPassesOnItsCallersLine) {
  const device_buffer<float> field = make_field(4);
  EXPECT_EQ(live_allocations().allocations.at(0).line, __LINE__ - 1);
  EXPECT_REFUSED(make_field(-1), size_overflow, "negative");
}

TEST(Lines, NoneIsTheStandardLibrarys) {
  std::vector<device_buffer<float>> fields;
  fields.emplace_back(8);
  const auto owned = std::make_unique<device_buffer<float>>(4);
  const memory_usage usage = live_allocations();
  for (const allocation_info& each : usage.allocations) EXPECT_EQ(each.file + std::to_string(each.line), "0");
  EXPECT_EQ(to_string(usage).find("from"), std::string::npos);
  EXPECT_REFUSED(load(*owned, 4), out_of_bounds, "allocated  through the standard library");

  fields.emplace_back(16, source_line::current());
  EXPECT_EQ(live_allocations().allocations.at(0).line, __LINE__ - 1);
}

TEST(Lines, AnOwnerKnowsItsName) {
  device_buffer<float> field = make_field(4);
  EXPECT_EQ(field.name(), "field");
  EXPECT_EQ(field.clone().name(), "field");
  EXPECT_EQ(host_buffer<int>(1).name(), "");
  field.reset();
  EXPECT_EQ(field.name(), "");
}

}  // namespace
