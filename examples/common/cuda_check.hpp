// The error check that every raw CUDA program has a version of.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call) exit_on_error(call, __FILE__, __LINE__)

inline void exit_on_error(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}
