#pragma once

/// Sets element i to i * factor, in a kernel.
void fill(int* device_values, int count, int factor);

/// The sum of such values, by way of the CUDA runtime.
int sum_of_multiples(int count, int factor);

extern "C" int device_count(void);
