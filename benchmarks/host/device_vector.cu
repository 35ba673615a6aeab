// Apart from the other benchmarks, because nvcc is slow on Thrust.
#include "device_vector.hpp"

#include <thrust/device_vector.h>

std::size_t make_device_vector(std::size_t n) { return thrust::device_vector<float>(n).size(); }
