#include "runtime/kernels.hpp"

#include <algorithm>
#include <cuguard/emulator/lanes.hpp>

namespace cuguard::detail::emulator {
namespace {

// Kernels register before main, which must not start the machine: the program may yet set its environment.
struct kernel_registry {
  std::mutex lock;
  std::unordered_map<const void*, kernel_signature> signatures;

  static kernel_registry& instance() {
    static auto& only = *new kernel_registry;
    return only;
  }
};

}  // namespace

void register_signature(const void* kernel, const kernel_signature& signature) {
  kernel_registry& registry = kernel_registry::instance();
  const std::lock_guard lock(registry.lock);
  registry.signatures.try_emplace(kernel, signature);
}

kernel_signature signature_of(const void* kernel) {
  kernel_registry& registry = kernel_registry::instance();
  const std::lock_guard lock(registry.lock);
  const auto found = registry.signatures.find(kernel);
  require(found != registry.signatures.end(), cudaErrorInvalidDeviceFunction);
  return found->second;
}

unsigned most_threads(const kernel_signature& signature) noexcept {
  const unsigned bound = signature.max_threads;
  return bound != 0 && bound < limits::threads_per_block ? bound : limits::threads_per_block;
}

kernel_settings& settings_of(machine& m, const void* kernel) {
  signature_of(kernel);
  return m.current_device().kernels[kernel];
}

int blocks_per_multiprocessor(machine& m, const void* kernel, int threads, std::size_t shared_bytes) {
  require(threads > 0);
  const auto wanted = static_cast<std::size_t>(threads);
  if (wanted > most_threads(signature_of(kernel)) ||
      shared_bytes > settings_of(m, kernel).dynamic_shared_limit)
    return 0;
  const auto round_up = [](std::size_t amount, std::size_t unit) {
    return (amount + unit - 1) / unit * unit;
  };
  const std::size_t shared_taken =
      round_up(shared_bytes, limits::shared_unit) + limits::reserved_shared_bytes;
  return static_cast<int>(
      std::min<std::size_t>({limits::blocks_per_multiprocessor,
                             limits::threads_per_multiprocessor / round_up(wanted, lanes_per_warp),
                             limits::shared_bytes_per_multiprocessor / shared_taken}));
}

}  // namespace cuguard::detail::emulator
