// A program that knows nothing of cuguard. Its argument names the mistake that it makes, if any.
#include <cstdio>
#include <cstring>

__device__ void put(int* out, unsigned index) {
  out[index] = 1;  // [put]
}

__global__ void fill(int* out) {
  put(out, threadIdx.x);  // [call]
}

__global__ void reverse(int* out, bool waits) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 2;  // [tile]
  if (waits) __syncthreads();
  if (threadIdx.x == 63) *out = tile[0];  // [neighbour]
}

__global__ void pick(int* out, int index) {
  int digits[3] = {index, 5, 6};
  *out = digits[index];  // [local]
}

__global__ void wait_in_halves(int* out, unsigned half) {
  if (threadIdx.x < half) {
    out[threadIdx.x] = 3;
    __syncthreads();  // [low]
  } else {
    __syncthreads();  // [high]
    out[threadIdx.x] = 4;
  }
}

__global__ void add_one(int* data) {
  data[threadIdx.x] += 1;  // [add]
}

__global__ void mask(unsigned* out, unsigned lanes) {
  *out = (1u << lanes) - 1;  // [shift]
}

int main(int argc, char** argv) {
  const auto makes = [&](const char* mistake) { return argc > 1 && std::strcmp(argv[1], mistake) == 0; };
  int* data = nullptr;
  cudaMalloc(&data, 256);  // [malloc]
  if (makes("unwritten")) add_one<<<1, 64>>>(data);
  fill<<<1, makes("overrun") || makes("never_waits") ? 66 : 64>>>(data);  // [launch]
  if (makes("never_waits")) return 0;

  add_one<<<1, 64>>>(data);
  reverse<<<1, makes("shared") ? 65 : 64>>>(data, !makes("race"));
  pick<<<1, 1>>>(data, makes("local") ? 3 : 2);
  wait_in_halves<<<1, 64>>>(data, makes("barrier") ? 32 : 64);
  mask<<<1, 1>>>(reinterpret_cast<unsigned*>(data), makes("shift") ? 32 : 31);
  if (makes("null")) fill<<<1, 1>>>(nullptr);

  int result = 0;
  cudaMemcpy(&result, data + 1, sizeof result, cudaMemcpyDeviceToHost);
  if (makes("host")) result = data[2];  // [host]
  cudaFree(data);                       // [free]
  if (makes("freed")) fill<<<1, 1>>>(data);
  cudaDeviceSynchronize();
  std::printf("result %d\n", result);
}
