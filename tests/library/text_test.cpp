// What users write stays text.
#include "support/expect.hpp"

#include <cstdlib>

namespace {

using namespace cuguard;

TEST(Text, NamesPrintAsTheyAre) {
  for (const std::string& name :
       {std::string(100'000, 'x'), std::string("größe 重み"), std::string("%s%n{}")}) {
    const device_buffer<int> data(name, 1);
    EXPECT_REFUSED(load(data, 1), out_of_bounds, "of \"" + name + "\" (1 x int)");
  }
}

TEST(Text, AnEmptyNameIsNoneAndControlCharactersAreEscaped) {
  const char* const none = nullptr;
  EXPECT_REFUSED(load(device_buffer<int>("", 1), 1), out_of_bounds, "an unnamed buffer");
  EXPECT_REFUSED(load(device_buffer<int>(none, 1), 1), out_of_bounds, "an unnamed buffer");
  const device_buffer<int> data(std::string_view("a\n\0b", 4), 1);
  EXPECT_REFUSED(load(data, 1), out_of_bounds, "\"a\\x0a\\x00b\"");
}

void upload_with(const char* variable, const char* value) {
  setenv(variable, value, 1);
  const std::vector<char> large(16 << 20, 'x');
  const bool arrived = load(to_device(large), large.size() - 1) == 'x';
  std::exit(arrived ? 0 : 1);
}

TEST(TextDeathTest, ABadSettingIsNamedAndTheDefaultUsed) {
  EXPECT_EXIT(upload_with("CUGUARD_WARNINGS", "%s"), testing::ExitedWithCode(0),
              "CUGUARD_WARNINGS is \"%s\", but must be on, off or error");
  EXPECT_EXIT(upload_with("CUGUARD_COPY_THREADS", "-1"), testing::ExitedWithCode(0),
              "CUGUARD_COPY_THREADS is \"-1\", but must be a number from 0 to 64");
}

}  // namespace
