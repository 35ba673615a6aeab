// Launching kernels.
#include <algorithm>
#include <cuguard/emulator/rewritten.hpp>
#include <exception>

#include "checks/regions.hpp"
#include "device/fatal.hpp"
#include "device/kernel_call.hpp"
#include "device/limits.hpp"
#include "runtime/kernel_run.hpp"
#include "runtime/kernels.hpp"
#include "runtime/pageable.hpp"
#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

thread_local launch_site* innermost_site = nullptr;

bool fits(dim3 extent, const unsigned (&limit)[3]) {
  return extent.x != 0 && extent.y != 0 && extent.z != 0 && extent.x <= limit[0] && extent.y <= limit[1] &&
         extent.z <= limit[2];
}

bool fits_at_once(machine& m, const void* kernel, const launch_shape& shape) {
  const int each =
      blocks_per_multiprocessor(m, kernel, static_cast<int>(shape.threads_per_block()), shape.shared_bytes);
  return shape.blocks() <= static_cast<std::uint64_t>(each) * limits::multiprocessors;
}

bool asks_to_cooperate(const cudaLaunchAttribute& attribute) {
  return attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
}

// Apart from the first, these are attributes that a launch can ignore and still do all that they promise.
bool is_supported(const cudaLaunchAttribute& attribute) {
  const auto& cluster = attribute.val.clusterDim;
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative:
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain: return true;
    case cudaLaunchAttributeClusterDimension: return cluster.x == 1 && cluster.y == 1 && cluster.z == 1;
    default: return attribute.id == carveout_attribute;
  }
}

}  // namespace

void launch_kernel(machine& m, const void* kernel, const launch_shape& shape, void** arguments,
                   cudaStream_t handle) {
  const kernel_signature signature = signature_of(kernel);
  require(fits(shape.grid, limits::grid_extent) && fits(shape.block, limits::block_extent));
  require(shape.threads_per_block() <= most_threads(signature));
  require(shape.shared_bytes <= settings_of(m, kernel).dynamic_shared_limit);
  require(!shape.is_cooperative || fits_at_once(m, kernel, shape), cudaErrorCooperativeLaunchTooLarge);
  require(arguments || signature.parameter_count == 0);
  const auto target = m.use_stream(handle);
  require(target->device == host_thread::current().device, cudaErrorInvalidResourceHandle);
  const device_arguments checked(m.memory, signature, arguments);
  const auto make_call = [&] {
    return std::make_shared<const kernel_call>(kernel, signature, shape, checked.get());
  };
  // Programs write to the arguments that they read from a node, which must not change an executable graph.
  const node_parameters readable = target->capturing ? make_call() : node_parameters{};
  m.submit(*target, cudaGraphNodeTypeKernel, kernel_operation(m.memory, make_call(), target->device),
           readable);
  if (m.launches_block && !target->capturing) m.work.wait({target->end()});
}

launch_site::launch_site(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream,
                         call_site site) noexcept
    : grid_(grid),
      block_(block),
      shared_bytes_(shared_bytes),
      stream_(stream),
      site_(site),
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
  const caller outer = std::exchange(current_caller(),
                                     {author::program, site->site_.file, static_cast<int>(site->site_.line)});
  cudaLaunchKernel(kernel, site->grid_, site->block_, arguments, site->shared_bytes_,
                   site->stream_ ? site->stream_ : default_stream);
  current_caller() = outer;
}

}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the toolkit's names hide the built-ins
cudaError_t cudaLaunchKernel(const void* func, dim3 blocks, dim3 threads, void** args, size_t sharedMem,
                             cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    launch_kernel(m, func, {blocks, threads, sharedMem}, args, stream);
  });
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): as above
cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 blocks, dim3 threads, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return runtime_call([&](machine& m) {
    launch_kernel(m, func, {blocks, threads, sharedMem, true}, args, stream);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return runtime_call([&](machine& m) {
    const cudaLaunchConfig_t& c = required(config);
    require(c.attrs || c.numAttrs == 0);
    require(std::all_of(c.attrs, c.attrs + c.numAttrs, is_supported), cudaErrorNotSupported);
    const bool is_cooperative = std::any_of(c.attrs, c.attrs + c.numAttrs, asks_to_cooperate);
    launch_kernel(m, func, {c.gridDim, c.blockDim, c.dynamicSmemBytes, is_cooperative}, args, c.stream);
  });
}
