#include "runtime/kernels.hpp"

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

}  // namespace cuguard::detail::emulator
