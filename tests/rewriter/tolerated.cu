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

__device__ int cells[3][2];

__global__ void run_into_next_row(int* out) {
  cells[2][1] = 1;
  int sum = 0;
  for (int i = 0; i < 6 + *out; ++i) sum += cells[0][i];
  *out = sum;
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

__global__ void jump_past_initialisers(int* out) {
  int sum = 0;
  for (int turn = 0; turn < 4; ++turn) {
    switch (turn) {
      case 0:
        const int one = 1, both[] = {one, one};
        sum += both[1];
        break;
      case 1:
        int shared_with_next = 10;
        if (turn == 1) {
          sum += shared_with_next;
        }
        auto hundred = 100;
        sum += hundred;
      case 2:
        shared_with_next = 1000;
        sum += turn == 2 ? shared_with_next : shared_with_next * abs(1);
        break;
      default: sum += 10000;
    }
  }
  *out = sum == 12111;
}

__device__ __forceinline__ int fibonacci(int n);
__global__ void recurse(int* out) { *out = fibonacci(*out + 10) == 55; }
__forceinline__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// None of these members is a device variable.
template <class T>
struct cell_base {
  virtual __device__ T& operator*() = 0;
  __device__ virtual T get(T) = 0;
};

struct cell : cell_base<int> {
  explicit __device__ cell(int* target) : target(target) {}
  __device__ int& operator*() override { return *target; }
  virtual __device__ int get(int) { return *target; }
  __device__ inline operator int*() { return target; }
  __device__ explicit operator const left_alone*() const;
  int* target;
};

__device__ cell::operator const left_alone*() const { return nullptr; }

__global__ void use_operators(int* out) { *cell(out) = static_cast<int*>(cell(out)) == out; }

// The shared variable's type is the class itself, so its member template needs no `template` before it.
template <int Size>
struct window {
  template <bool IsTrue>
  __device__ int get() {
    return IsTrue;
  }
  static __device__ int run() {
    __shared__ window<Size> self;
    return self.get<true>();
  }
};

__global__ void share_own_class(int* out) { *out = window<2>::run(); }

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
  run_into_next_row<<<1, 1>>>(out);
  check("run_into_next_row");
  overflow<<<1, 1>>>(out);
  check("overflow");
  lack_return<<<1, 1>>>(out);
  check("lack_return");
  jump_past_initialisers<<<1, 1>>>(out);
  check("jump_past_initialisers");
  recurse<<<1, 1>>>(out);
  check("recurse");
  use_operators<<<1, 1>>>(out);
  check("use_operators");
  share_own_class<<<1, 1>>>(out);
  check("share_own_class");
  *out = isalpha('a') != 0;
  check("isalpha");
#ifdef BY_CUGUARD_NVCC
  store_on_host(out);
  check("store_on_host");
#endif
  return failures != 0;
}
#endif
// NOLINTEND
