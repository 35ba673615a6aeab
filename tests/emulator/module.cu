// A shared library with a kernel of its own, built with a per-thread default stream.

static __global__ void increment(int* value) { ++*value; }

cudaError_t increment_in_module(int* value) {
  increment<<<1, 1>>>(value);
  return cudaStreamQuery(nullptr);
}
