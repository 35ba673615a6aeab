#pragma once

#include <cstddef>

/// Makes and destroys a `thrust::device_vector` of `n` floats, and returns the size that it had.
std::size_t make_device_vector(std::size_t n);

/// Halves a vector that lives on, resizes it to `n` floats, and returns its size. `n` is always the same.
std::size_t regrow_device_vector(std::size_t n);
