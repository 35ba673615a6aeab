// Owners and views for the debugger's printers to show. Built for a GPU, it makes no call that needs one.
#include <cuguard/cuguard.hpp>

#include <numeric>

using namespace cuguard;

// The debugger stops here, and looks at the caller's variables.
void stop() {}

struct point {
  int x, y;
};

#ifdef CUGUARD_EMULATOR
__global__ void kernel(device_span<const int> argument) {
  __shared__ int tile[2];
  const device_span<int> shared = checked(tile);
  shared[0] = shared[1] = argument[1];
  stop();
}

void on_the_emulator() {
  std::vector<int> values(300);
  std::iota(values.begin(), values.end(), 0);
  const auto numbers = to_device("numbers", values);
  const auto part = numbers.subspan(10, 3);
  [[maybe_unused]] const auto pointer = part + 1;
  [[maybe_unused]] const auto stray = part + 7;
  [[maybe_unused]] const auto cube = reshape(numbers.subspan(0, 4), 2, 1, 2);
  [[maybe_unused]] const auto backwards = strided(numbers, 9, 2, -3);
  // Like every view in release, this one does not carry its buffer's id.
  [[maybe_unused]] const device_span<const int> by_address(numbers.data() + 1, 2);
  pitched_buffer<int> matrix("matrix", 2, 2);
  upload(matrix, {values.data(), 4});
  host_buffer<point> pinned("pinned", 1);
  pinned[0] = {1, 2};
  managed_buffer<float> managed(2);
  fill(managed, 1.5F);
  device_buffer<int> gone("gone", 1);
  [[maybe_unused]] const device_span<int> stale = gone;
  gone.reset();
  [[maybe_unused]] const host_span<int> plain(values.data(), 2);
  stop();
  launch(kernel, {1, 1}, part);
  synchronize();
}
#else
void without_a_gpu() {
  int values[] = {4, 5};
  [[maybe_unused]] const host_span<int> plain(values);
  const device_span<int> on_card(values, 2);
  [[maybe_unused]] const device_ptr<int> pointer = on_card;
  [[maybe_unused]] const device_mdspan<int, 2> null;
  const device_buffer<int> unallocated;
  stop();
}
#endif

int main() {
#ifdef CUGUARD_EMULATOR
  on_the_emulator();
#else
  without_a_gpu();
#endif
}
