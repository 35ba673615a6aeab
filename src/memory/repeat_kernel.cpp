#include "memory/repeat_kernel.hpp"

#include "cuda/context_state.hpp"
#include "memory/repeat_kernel_ptx.hpp"

#include <cstdint>

namespace cuguard::detail {
namespace {

struct loaded_kernel {
  std::atomic<bool> wanted{false};
  std::atomic<CUkernel> kernel{nullptr};
};

CUkernel load_kernel() {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  const bool loaded = driver::load_library(&library, repeat_kernel_ptx, nullptr, nullptr, 0U, nullptr,
                                           nullptr, 0U) == cudaSuccess &&
                      driver::get_kernel(&kernel, library, "cuguard_repeat") == cudaSuccess;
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
  CUfunction in_this_context = nullptr;
  if (kernel != nullptr && driver::get_function(&in_this_context, kernel) == cudaSuccess)
    home->part<loaded_kernel>().kernel = kernel;
}

bool enqueue_repeat(std::byte* data, std::size_t period, std::size_t units, cudaStream_t stream) {
  context_state* const home = find_current_state();
  if (home == nullptr) return false;
  CUkernel kernel = home->part<loaded_kernel>().kernel;
  if (kernel == nullptr) home->part<loaded_kernel>().wanted = true;
  const std::size_t threads = repeat_threads(period, units);
  if (kernel == nullptr || threads > INT32_MAX || !is_reachable(data)) return false;

  auto period_argument = static_cast<unsigned>(period);
  auto stride = static_cast<unsigned>(threads);
  void* arguments[] = {static_cast<void*>(&data), &units, &period_argument, &stride};
  const unsigned blocks = (stride + repeat_block - 1) / repeat_block;
  return driver::launch(reinterpret_cast<CUfunction>(kernel), blocks, 1U, 1U, repeat_block, 1U, 1U, 0U,
                        stream, arguments, nullptr) == cudaSuccess;
}

}  // namespace cuguard::detail
