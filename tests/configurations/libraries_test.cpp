#include "support/expect.hpp"

#include <dlfcn.h>

using entry_point = void(const cuguard::device_span<int>*, int, int);
extern "C" entry_point linked_a, linked_b;

namespace {

using namespace cuguard;

void expect_both_work(entry_point* a, entry_point* b, const std::string& callers_buffer) {
  device_buffer<int> data("data", 2);
  const device_span<int> view = data;
  a(&view, 0, 0);
  b(&view, 0, 1);
  EXPECT_EQ(to_vector(data), (std::vector{0, 1}));
  for (entry_point* entry : {a, b}) {
    EXPECT_REPORT(support::caught([&] { entry(&view, 4, 0); }), out_of_bounds, "index 4 of \"own\"",
                  "kernel set");
    EXPECT_REPORT(support::caught([&] { entry(&view, 0, 2); }), out_of_bounds,
                  "index 2 of " + callers_buffer);
  }
}

TEST(SharedLibraries, LinkedOnesShareTheProgramsRecords) { expect_both_work(linked_a, linked_b, "\"data\""); }

entry_point* load_entry(const std::string& name) {
  void* const library = dlopen(("lib" + name + ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<entry_point*>(dlsym(library, name.c_str()));
}

TEST(SharedLibraries, IsolatedOnesCheckEachOthersViewsWithoutTheName) {
  expect_both_work(load_entry("loaded_a"), load_entry("loaded_b"), "a buffer");
}

}  // namespace
