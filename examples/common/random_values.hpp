#pragma once

#include <cstddef>
#include <random>
#include <vector>

/// `n` values between `low` and `high`. Unlike a standard distribution's, they are the same everywhere.
template <class T>
std::vector<T> random_values(std::size_t n, double low, double high, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<T> values(n);
  for (T& value : values)
    value = static_cast<T>(low + (high - low) * static_cast<double>(engine()) * 0x1p-32);
  return values;
}
