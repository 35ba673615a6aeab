// Launching kernels and host functions, and asking about kernels.
#include <cuguard/emulator/rewritten.hpp>
#include <exception>

#include "device/fatal.hpp"
#include "device/limits.hpp"
#include "runtime/faults.hpp"
#include "runtime/machine.hpp"
#include "runtime/pageable.hpp"
#include "runtime/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

thread_local launch_site* innermost_site = nullptr;

// Kernels register before main, which must not start the machine: the program may yet set its environment.
struct kernel_registry {
  std::mutex lock;
  std::unordered_map<const void*, kernel_signature> signatures;

  static kernel_registry& instance() {
    static auto& only = *new kernel_registry;
    return only;
  }
};

kernel_signature signature_of(const void* kernel) {
  kernel_registry& registry = kernel_registry::instance();
  const std::lock_guard lock(registry.lock);
  const auto found = registry.signatures.find(kernel);
  require(found != registry.signatures.end(), cudaErrorInvalidDeviceFunction);
  return found->second;
}

void require_kernel(const void* kernel) { signature_of(kernel); }

std::size_t dynamic_shared_limit(machine& m, const void* kernel) {
  const auto& raised = m.current_device().dynamic_shared_limits;
  const auto found = raised.find(kernel);
  return found == raised.end() ? limits::shared_bytes : static_cast<std::size_t>(found->second);
}

bool fits(dim3 extent, const unsigned (&limit)[3]) {
  return extent.x != 0 && extent.y != 0 && extent.z != 0 && extent.x <= limit[0] && extent.y <= limit[1] &&
         extent.z <= limit[2];
}

// The grid is made when the operation first runs, so a copy of the operation is a run of its own.
operation kernel_operation(std::shared_ptr<const kernel_call> call) {
  return {[call = std::move(call), run = std::shared_ptr<grid>()]() mutable {
    if (!run) run = std::make_shared<grid>(*call);
    return run_watched(*run);
  }};
}

}  // namespace

void register_signature(const void* kernel, const kernel_signature& signature) {
  kernel_registry& registry = kernel_registry::instance();
  const std::lock_guard lock(registry.lock);
  registry.signatures.try_emplace(kernel, signature);
}

launch_site::launch_site(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) noexcept
    : grid_(grid),
      block_(block),
      shared_bytes_(shared_bytes),
      stream_(stream),
      enclosing_(std::exchange(innermost_site, this)) {
  if (in_kernel()) fatal("a kernel launched a kernel, and dynamic parallelism is not supported");
}

launch_site::~launch_site() {
  if (!is_launched_ && std::uncaught_exceptions() == 0) {
    fatal("<<<>>> was applied to a function that is not a __global__ function of a .cu file");
  }
  innermost_site = enclosing_;
}

void launch_site::launch(const void* kernel, void** arguments, cudaStream_t default_stream) {
  launch_site* const site = innermost_site;
  if (!site) fatal("host code called a kernel like a function; launch it with <<<grid, block>>>");
  site->is_launched_ = true;
  cudaLaunchKernel(kernel, site->grid_, site->block_, arguments, site->shared_bytes_,
                   site->stream_ ? site->stream_ : default_stream);
}

}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the toolkit's names hide the built-ins
cudaError_t cudaLaunchKernel(const void* func, dim3 blocks, dim3 threads, void** args, size_t sharedMem,
                             cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    const kernel_signature signature = signature_of(func);
    const launch_shape shape{blocks, threads, sharedMem};
    require(fits(blocks, limits::grid_extent) && fits(threads, limits::block_extent));
    require(shape.threads_per_block() <= limits::threads_per_block);
    require(signature.max_threads == 0 || shape.threads_per_block() <= signature.max_threads);
    require(sharedMem <= dynamic_shared_limit(m, func));
    require(args || signature.parameter_count == 0);
    const auto target = m.find_stream(stream);
    require(target->device == host_thread::current().device, cudaErrorInvalidResourceHandle);
    const device_arguments arguments(m.memory, signature, args);
    m.work.submit(*target,
                  kernel_operation(std::make_shared<kernel_call>(func, signature, shape, arguments.get())));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  if (!config || config->numAttrs != 0) {
    return runtime_call([&](machine&) { return config ? cudaErrorNotSupported : cudaErrorInvalidValue; });
  }
  return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                          config->stream);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return runtime_call([&](machine& m) {
    require(fn != nullptr);
    operation call{[=] {
      fn(userData);
      return cudaSuccess;
    }};
    call.on_host = true;
    m.work.submit(*m.find_stream(stream), std::move(call));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return runtime_call([&](machine& m) {
    require_kernel(func);
    required(attr) = {};
    const unsigned bound = signature_of(func).max_threads;
    attr->maxThreadsPerBlock = static_cast<int>(bound != 0 ? bound : limits::threads_per_block);
    attr->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(m, func));
    attr->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    attr->numRegs = 32;
    attr->ptxVersion = attr->binaryVersion = 90;
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return runtime_call([&](machine& m) {
    require_kernel(func);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && static_cast<std::size_t>(value) <= limits::opt_in_shared_bytes);
      m.current_device().dynamic_shared_limits[func] = value;
    } else {
      require(attr == cudaFuncAttributePreferredSharedMemoryCarveout, cudaErrorNotSupported);
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    }
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* func) {
  return runtime_call([&](machine&) {
    require_kernel(func);
    const symbol found = find_symbol(func);
    required(name) = found.name ? found.name : "(stripped)";
  });
}
