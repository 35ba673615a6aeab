// A bucket sort puts a value on a boundary in two buckets, and so writes past its output:
//
//   if (low <= in[i] && in[i] <= high) out[slot++] = in[i];  // Should be in[i] < high.
//
// It passed under CUDA's old emulation mode and failed on the card. On the GPU and on cuguard's emulator
// alike, the report is "out of bounds: index 8 of "sorted" (8 x int)", with the line of the write.
//
// raw/4_bucket_sort.cu is the program in plain CUDA, whose mistake the emulator reports.
#include <cuguard/cuguard.hpp>

#include <vector>

#include "story.hpp"

constexpr int buckets = 4;
constexpr int bucket_width = 10;

__device__ bool in_bucket(int value, int bucket) {
  return bucket * bucket_width <= value && value <= (bucket + 1) * bucket_width;  // The mistake.
}

// One thread for each bucket.
__global__ void scatter(cuguard::device_span<int> out, cuguard::device_span<const int> in) {
  const int mine = static_cast<int>(threadIdx.x);
  int slot = 0;
  for (int earlier = 0; earlier < mine; ++earlier) {
    for (const int value : in) slot += in_bucket(value, earlier);
  }
  for (const int value : in) {
    if (in_bucket(value, mine)) out[slot++] = value;
  }
}
constexpr int line_of_the_write = __LINE__ - 3;

int main() {
  const auto values = cuguard::to_device("values", std::vector<int>{31, 4, 20, 15, 9, 26, 35, 12});
  cuguard::device_buffer<int> sorted("sorted", values.size());

  try {
    cuguard::launch(scatter, {1, buckets}, sorted, values);
    cuguard::synchronize();
    return 1;
  } catch (const cuguard::error& e) {
    return says(e, cuguard::errc::out_of_bounds, {"index 8 of \"sorted\"", line(line_of_the_write)}) ? 0 : 1;
  }
}
