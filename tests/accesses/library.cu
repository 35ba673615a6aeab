// A shared library that knows nothing of cuguard.
namespace {

__global__ void number(int* out) {
  out[threadIdx.x] = static_cast<int>(threadIdx.x);  // [store]
}

}  // namespace

const char* library_source() { return __FILE__; }

void number_in_library(int* out, unsigned threads) {
  number<<<1, threads>>>(out);  // [launch]
}
