// A stray & compiles, and the crash comes much later:
//
//   int* d_array;
//   cudaMalloc((void**)&d_array, bytes);
//   cudaMemcpy((void**)&d_array, h_array, bytes, cudaMemcpyHostToDevice);  // The pointer's own address.
//
// With a buffer as d_array that line does not compile, and the error names a deleted conversion of
//
//   pass_buffer_data_not_the_buffers_address<cuguard::device_buffer<int>>
//
// raw/1_stray_ampersand.cu is the program in plain CUDA, whose mistake the emulator reports.
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <type_traits>
#include <utility>
#include <vector>

template <class Array, class = void>
constexpr bool mistake_compiles = false;
template <class Array>
constexpr bool mistake_compiles<Array, std::void_t<decltype((void**)&std::declval<Array&>())>> = true;

static_assert(mistake_compiles<int*>);
static_assert(!mistake_compiles<cuguard::device_buffer<int>>);

int main() {
  const std::vector<int> h_array{3, 1, 4, 1, 5};
  cuguard::device_buffer<int> d_array("d_array", h_array.size());
  cuguard::upload(d_array, h_array);  // No cast, no byte count and no direction to get wrong.

  std::puts("(void**)&d_array compiles for an int*, and not for a device_buffer<int>.");
  return cuguard::to_vector(d_array) == h_array ? 0 : 1;
}
