// Filling 1 GiB, and waiting for it. The parameter in a name is the size of an element.
#include "raw_buffer.hpp"
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

#include <array>
#include <numeric>

namespace {

using byte = unsigned char;

constexpr unsigned total_bytes = 1u << 30;
constexpr effort fill_effort{3, 11};

__global__ void find_wrong_byte(int* found, const byte* data, unsigned bytes, unsigned element_size) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < bytes && data[i] != i % element_size + 1) *found = 1;
}

/// Whether the bytes of each element count up from 1.
bool is_filled(const byte* data, unsigned bytes, unsigned element_size) {
  const raw_buffer<int> found(1);
  find_wrong_byte<<<(bytes + 255) / 256, 256>>>(found.data(), data, bytes, element_size);
  CUDA_CHECK(cudaGetLastError());
  return found.to_vector().front() == 0;
}

struct raw_fill {
  void operator()() const {
    CUDA_CHECK(cudaMemset(device.data(), 1, total_bytes));
    CUDA_CHECK(cudaStreamSynchronize(nullptr));
  }
  bool correct() const { return is_filled(device.data(), total_bytes, 1); }

  raw_buffer<byte> device{total_bytes};
};

/// One allocation serves every size. It is never destroyed, since CUDA cannot be called after `main`.
cuguard::device_span<byte> zeroed_bytes(std::size_t n) {
  static auto* const shared = new cuguard::device_buffer<byte>(total_bytes);
  cuguard::fill(*shared, 0);
  return shared->subspan(0, n);
}

template <unsigned Size>
struct guarded_fill {
  using element = std::array<byte, Size>;
  static constexpr unsigned bytes = total_bytes / Size * Size;

  static element counting_from(byte first) {
    element result{};
    std::iota(result.begin(), result.end(), first);
    return result;
  }

  guarded_fill() {
    // The kernel for wide elements is loaded at the `synchronize` after a fill that missed it.
    cuguard::fill(elements, counting_from(2));
    cuguard::synchronize();
  }
  void operator()() const { cuguard::fill(elements, value); }
  bool correct() const { return is_filled(reinterpret_cast<const byte*>(elements.data()), bytes, Size); }

  cuguard::device_span<element> elements = cuguard::as<element>(zeroed_bytes(bytes));
  element value = counting_from(1);
};

template <unsigned... Sizes>
void add_sizes() {
  (add_trial<guarded_fill<Sizes>>("fill/" + std::to_string(Sizes) + "/cuguard", fill_effort), ...);
}

}  // namespace

void add_fills() {
  add_trial<raw_fill>("fill/1/raw", fill_effort);
  add_sizes<4, 12>();
}
