#include <cuguard/cuguard.hpp>

namespace {

struct sample {
  int value;
};

__global__ void overrun(cuguard::device_span<sample> samples) { samples[samples.size()].value = 1; }

}  // namespace

/// Leaves behind a buffer that it never allocated, a record of one that it did, and a launch that fails.
extern "C" void leave_traces(cuguard::device_buffer<int>* made, cuguard::device_buffer<int>* declared) {
  *made = cuguard::device_buffer<int>("made", 4);
  *declared = cuguard::device_buffer<int>();
  cuguard::device_buffer<sample> samples("samples", 2);
  cuguard::launch(overrun, {1, 1}, samples);
}
