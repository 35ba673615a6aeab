// Sums a vector over all the devices of this machine with NCCL, which takes buffers through data().
#include <nccl.h>
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr std::size_t count = 1 << 20;

void check(ncclResult_t result) {
  if (result != ncclSuccess) throw std::runtime_error(std::string("NCCL: ") + ncclGetErrorString(result));
}

void use_device(int device) { cuguard::throw_on_error(cudaSetDevice(device)); }

// Small integers, so that the sum is exact in any order.
__host__ __device__ float gradient_of(int device, std::size_t i) {
  return static_cast<float>(device + 1) * static_cast<float>(i % 100);
}

__global__ void compute_gradient(cuguard::device_span<float> gradient, int device) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < gradient.size()) gradient[i] = gradient_of(device, i);
}

/// One device's share. Streams and buffers remember their device, so any may be current when a rank dies.
struct rank {
  explicit rank(ncclComm_t handle) : communicator(handle, ncclCommDestroy) {}

  cuguard::stream stream;
  cuguard::device_buffer<float> gradient{"gradient", count};
  cuguard::device_buffer<float> sum{"sum", count};
  std::unique_ptr<ncclComm, decltype(&ncclCommDestroy)> communicator;
};

std::vector<rank> one_rank_per_device() {
  int devices = 0;
  cuguard::throw_on_error(cudaGetDeviceCount(&devices));
  std::vector<ncclComm_t> communicators(static_cast<std::size_t>(devices));
  check(ncclCommInitAll(communicators.data(), devices, nullptr));

  std::vector<rank> ranks;
  for (ncclComm_t communicator : communicators) {
    use_device(static_cast<int>(ranks.size()));
    ranks.emplace_back(communicator);
  }
  return ranks;
}

std::vector<float> expected_sum(const std::vector<rank>& ranks) {
  std::vector<float> sum(count);
  for (const rank& r : ranks) {
    const int device = r.gradient.device();
    for (std::size_t i = 0; i < count; ++i) sum[i] += gradient_of(device, i);
  }
  return sum;
}

}  // namespace

int main() try {
  std::vector<rank> ranks = one_rank_per_device();
  for (rank& r : ranks) {
    const int device = r.gradient.device();
    use_device(device);
    cuguard::launch(compute_gradient, cuguard::cover(count).on(r.stream), r.gradient, device);
  }

  // One thread drives all ranks, so their calls form a group.
  check(ncclGroupStart());
  for (rank& r : ranks) {
    check(ncclAllReduce(r.gradient.data(), r.sum.data(), count, ncclFloat, ncclSum, r.communicator.get(),
                        r.stream.get()));
  }
  check(ncclGroupEnd());

  const std::vector<float> expected = expected_sum(ranks);
  bool all_right = true;
  for (const rank& r : ranks) {
    use_device(r.sum.device());
    const bool right = cuguard::to_vector(r.sum, r.stream) == expected;
    std::printf("device %d: the sum over %zu device(s) is %s\n", r.sum.device(), ranks.size(),
                right ? "right" : "WRONG");
    all_right &= right;
  }
  return all_right ? 0 : 1;
} catch (const std::exception& e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 1;
}
