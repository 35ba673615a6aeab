#pragma once

#include <cstddef>

/// Makes and destroys a `thrust::device_vector` of `n` floats, and returns the size that it had.
std::size_t make_device_vector(std::size_t n);
