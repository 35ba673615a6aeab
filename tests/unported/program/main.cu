#include <cstdio>

// The build says where the header is and what the factor is. The lint has no build.
#ifdef FACTOR
#include <fill.hpp>
#else
#include "include/fill.hpp"
#define FACTOR 0
#endif

__global__ void nothing() {}

int main(int argc, char** argv) {
  nothing<<<1, 1>>>();
  std::printf("sum %d on %d device", sum_of_multiples(4, FACTOR), device_count());
  for (int i = 1; i < argc; ++i) std::printf(" [%s]", argv[i]);
  std::puts("");
}
