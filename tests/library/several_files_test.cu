#include "several_files.cuh"
#include "support/expect.hpp"
#include "support/kernels.cuh"

namespace {

using namespace cuguard;
using support::caught_by_waiting;

std::string other_place() { return support::place(other_files_line, "several_files_other.cu"); }

TEST(SeveralFiles, EachFilesKernelsReport) {
  device_buffer<int> data("data", 4);
  launch_in_other_file(data, 5);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 5 of \"data\"", other_place());
  launch(support::write_at<int>, {1, 1}, data, 6);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 6 of \"data\"", support::write_at_place());
  launch_in_other_file(nullptr, 0);
  EXPECT_REPORT(caught_by_waiting(), unallocated, other_place());
}

TEST(SeveralFilesDeathTest, AKernelMayFailBeforeTheLibrarysFirstCall) {
  const auto fail_first = [] {
    launch_in_other_file(nullptr, 0);
    cudaDeviceSynchronize();
    std::fputs(caught_by_waiting().what(), stderr);
    std::exit(0);
  };
  EXPECT_EXIT(fail_first(), testing::ExitedWithCode(0), "null view.*" + other_place());
}

#ifdef CALLS_CROSS_FILES
__global__ void call_across(device_span<int> out) { write_in_other_file(out, 7); }

TEST(SeveralFiles, ADeviceFunctionOfAnotherFileReports) {
  device_buffer<int> data("data", 4);
  launch(call_across, {1, 1}, data);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 7 of \"data\"", other_place(),
                "kernel call_across");
}
#endif

}  // namespace
