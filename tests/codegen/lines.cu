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
  __shared__ T tile[4][4];
  cuguard::checked(tile)(i, small) = 5;                           // reported
  const auto matrix = cuguard::reshape(out, i, wide);             // reported
  matrix(small, i) = tile[0][0];                                  // reported
  *matrix.row(small + 1).data() = 6;                              // reported
  *cuguard::as<double>(out).data() = 7;                           // reported
  *out.data() += *cuguard::raw(cuguard::as<double>(in + i)) > 0;  // reported
  atomicAdd(out + 2 * i, T{8});                                   // reported
  *out.data() += __ldg(in + small);                               // reported
  __shared__ cuguard::checked_array<T, 3, 3> array;
  array[i][small] = 9;                                      // reported
  const auto line = cuguard::strided(out, small, wide, i);  // reported
  line[i + 2] = array[0][0];                                // reported
  *matrix.column(i + 3).data() = 10;                        // reported
  *matrix.window({small, 1}, {2, 2}).data() = 11;           // reported
  atomicAdd(array[2] + wide, T{1});                         // reported
  out.back() = 12;                                          // reported
}

template __global__ void accesses(device_span<float>, device_ptr<const float>, device_span<const int>, int,
                                  short, std::size_t);
