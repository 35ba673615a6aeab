// A framework's extension: it owns no memory and no stream, and never waits.
#include <cuguard/cuguard.hpp>

namespace {

__global__ void number_kernel(cuguard::device_span<unsigned> out) { out[threadIdx.x] = threadIdx.x; }

}  // namespace

extern "C" void extension_number(unsigned* tensor, int size, int threads, cudaStream_t stream) {
  cuguard::launch(number_kernel, {1, threads, 0, stream}, cuguard::borrow("tensor", tensor, size));
}

extern "C" void extension_check() { cuguard::throw_if_faulted(); }
