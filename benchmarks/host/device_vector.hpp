#pragma once

#include <cstddef>

/// Halves a vector that lives on, resizes it to `n` floats, and returns its size. `n` is always the same.
std::size_t regrow_device_vector(std::size_t n);
