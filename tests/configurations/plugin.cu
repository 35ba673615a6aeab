#include <cuguard/cuguard.hpp>

static __global__ void set(cuguard::device_span<int> data, int index) { data[index] = index; }

/// Sets an element of its own buffer and of the caller's, and waits.
extern "C" void ENTRY(const cuguard::device_span<int>* theirs, int own_index, int their_index) {
  cuguard::device_buffer<int> own("own", 4);
  cuguard::launch(set, {1, 1}, own, own_index);
  cuguard::synchronize();
  cuguard::launch(set, {1, 1}, *theirs, their_index);
  cuguard::synchronize();
}
