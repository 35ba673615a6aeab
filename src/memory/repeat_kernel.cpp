#include "memory/repeat_kernel.hpp"

#include "cuda/context_state.hpp"
#include "memory/repeat_kernel_ptx.hpp"

#include <cstdint>

namespace cuguard::detail {
namespace {

struct loaded_kernel {
  std::atomic<bool> wanted{false};
  std::atomic<cudaKernel_t> kernel{nullptr};
};

cudaKernel_t load_kernel() {
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  const bool loaded =
      succeeded(cudaLibraryLoadData(&library, repeat_kernel_ptx, nullptr, nullptr, 0, nullptr, nullptr, 0)) &&
      succeeded(cudaLibraryGetKernel(&kernel, library, "cuguard_repeat"));
  return loaded ? kernel : nullptr;
}

bool is_reachable(const std::byte* data) {
  cudaPointerAttributes found{};
  return device_count() == 1 ||
         (succeeded(cudaPointerGetAttributes(&found, data)) && found.devicePointer != nullptr);
}

}  // namespace

void load_wanted_repeat_kernel() {
  context_state* const home = find_current_state();
  if (home == nullptr || !home->part<loaded_kernel>().wanted.exchange(false)) return;
  static const auto kernel = load_kernel();
  cudaFuncAttributes attributes{};
  if (kernel != nullptr && succeeded(cudaFuncGetAttributes(&attributes, kernel)))
    home->part<loaded_kernel>().kernel = kernel;
}

bool enqueue_repeat(std::byte* data, std::size_t period, std::size_t units, cudaStream_t stream) {
  context_state* const home = find_current_state();
  if (home == nullptr) return false;
  cudaKernel_t kernel = home->part<loaded_kernel>().kernel;
  if (kernel == nullptr) home->part<loaded_kernel>().wanted = true;
  const std::size_t threads = repeat_threads(period, units);
  if (kernel == nullptr || threads > INT32_MAX || !is_reachable(data)) return false;

  auto period_argument = static_cast<unsigned>(period);
  auto stride = static_cast<unsigned>(threads);
  void* arguments[] = {static_cast<void*>(&data), &units, &period_argument, &stride};
  return succeeded(cudaLaunchKernel(kernel, (stride + repeat_block - 1) / repeat_block, repeat_block,
                                    arguments, 0, stream));
}

}  // namespace cuguard::detail
