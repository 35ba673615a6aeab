// The line of an access is decided by nvcc's device pass, which the emulator cannot vouch for. Every line
// below that ends in "// reported" must appear as a number in the PTX.
#include <cuguard/cuguard.hpp>

using cuguard::device_ptr;
using cuguard::device_span;

#line 70001
template <class T>
__global__ void accesses(device_span<T> out, device_ptr<const T> in, device_span<const int> indices, int i,
                         short small, std::size_t wide) {
  out[i] = 0;                         // reported
  out[small] = 1;                     // reported
  out[wide + threadIdx.x] = 2;        // reported
  *out.data() = (in + 1)[i];          // reported
  *out.subspan(i, wide).data() = 3;   // reported
  *out.first(small + 1).data() = 4;   // reported
  *out.data() += T(indices[3] != 0);  // reported
}

template __global__ void accesses(device_span<float>, device_ptr<const float>, device_span<const int>, int,
                                  short, std::size_t);
