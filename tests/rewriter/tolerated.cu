// Code that C++ leaves undefined or refuses, and that programs for nvcc have. Build it with optimisation, and
// with tolerated_host.cpp. It names each result that is wrong. NOLINTBEGIN
#include <cstdio>
#include <new>

int pun_on_host(int* whole, float* real);
int store_on_host(int* target);

__global__ void pun(int* whole, float* real, int* out) {
  *whole = 1;
  *real = 0;
  *out = *whole == 0;
}

__global__ void overflow(int* out) {
  int turns = 0;
  for (int i = 0; i < 8 && turns < 100; ++i, ++turns) out[1 + i % 2] += i * 1'000'000'000;
  *out = turns == 8;
}

struct rows {
  int cells[2][2];
};

__global__ void run_into_next_row(rows* table, int* out) {
  for (int i = 0; i < 4; ++i) table->cells[0][i] = i * i;
  *out = table->cells[1][1] == 9;
}

struct left_alone {
  __device__ left_alone() {}
  int value;
};

__global__ void construct_over(int* out) {
  *out = 1;
  new (out) left_alone;
}

__device__ int store(int* target) { *target = 1; }

__global__ void lack_return(int* out) {
  store(out + 1);
  *out = out[1];
}

#ifndef __clang_analyzer__
__global__ void narrow(int* out) {
  register const int values[] = {0xffffffffu, threadIdx.x};
  *out = values[0] + values[1] == -1;
}

int main() {
  int* out = nullptr;
  cudaMallocManaged(&out, 8 * sizeof(int));
  int failures = 0;
  const auto check = [&](const char* name) {
    if (cudaDeviceSynchronize() != cudaSuccess || *out != 1) failures += std::printf("%s is wrong\n", name);
    *out = 0;
  };
  pun<<<1, 1>>>(out + 1, reinterpret_cast<float*>(out + 1), out);
  check("pun");
  *out = pun_on_host(out + 1, reinterpret_cast<float*>(out + 1)) == 0;
  check("pun_on_host");
  construct_over<<<1, 1>>>(out);
  check("construct_over");
  narrow<<<1, 1>>>(out);
  check("narrow");
  run_into_next_row<<<1, 1>>>(reinterpret_cast<rows*>(out + 4), out);
  check("run_into_next_row");
  overflow<<<1, 1>>>(out);
  check("overflow");
  lack_return<<<1, 1>>>(out);
  check("lack_return");
#ifdef BY_CUGUARD_NVCC
  store_on_host(out);
  check("store_on_host");
#endif
  return failures != 0;
}
#endif
// NOLINTEND
