#include "support/expect.hpp"

#include <dlfcn.h>

namespace {

using namespace cuguard;

TEST(Unloading, ReportsOutliveTheLibraryThatMadeTheirSubjects) {
  void* const plugin = dlopen(PLUGIN, RTLD_NOW);
  ASSERT_NE(plugin, nullptr) << dlerror();
  device_buffer<int> made;
  device_buffer<int> declared;
  using entry_point = void(device_buffer<int>*, device_buffer<int>*);
  reinterpret_cast<entry_point*>(dlsym(plugin, "leave_traces"))(&made, &declared);
  ASSERT_EQ(dlclose(plugin), 0);
  ASSERT_EQ(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still loaded";

  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "\"samples\" (2 x sample)",
                "launched   plugin.cu:18", "kernel overrun");
  EXPECT_REFUSED(load(made, 4), out_of_bounds, "allocated  plugin.cu:15");
  EXPECT_REFUSED(declared.span(), unallocated, "never allocated");
  EXPECT_NE(to_string(live_allocations()).find("from plugin.cu:15"), std::string::npos);
}

}  // namespace
