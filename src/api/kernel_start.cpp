#include "api/kernel_start.hpp"

#include "cuda/os.hpp"
#include "cuda/runtime.hpp"
#include "records/source_files.hpp"
#include "report/launch_messages.hpp"
#include "report/messages.hpp"

namespace cuguard::detail {
namespace {

bool has_clusters(int device) { return device_attribute(cudaDevAttrClusterLaunch, device) != 0; }

/// A launch as `cudaLaunchKernelExC` takes it.
class extended_config {
 public:
  explicit extended_config(const launch_info& launch)
      : config_{launch.grid, launch.block, launch.shared_bytes, launch.stream, attributes_, 0} {
    // Without clusters, each block already is a cluster of one, and the attribute might be refused.
    if (launch.cluster.x != 0 && has_clusters(launch.device))
      add(cudaLaunchAttributeClusterDimension).clusterDim = {launch.cluster.x, launch.cluster.y,
                                                             launch.cluster.z};
    if (launch.cooperative) add(cudaLaunchAttributeCooperative).cooperative = 1;
  }
  extended_config(const extended_config&) = delete;
  extended_config& operator=(const extended_config&) = delete;

  const cudaLaunchConfig_t* get() const { return &config_; }

 private:
  cudaLaunchAttributeValue& add(cudaLaunchAttributeID id) {
    cudaLaunchAttribute& attribute = attributes_[config_.numAttrs++];
    attribute.id = id;
    return attribute.val;
  }

  cudaLaunchAttribute attributes_[2]{};
  cudaLaunchConfig_t config_;
};

occupancy measure_occupancy(const kernel_ref& kernel, launch_info launch) {
  const runtime_calls& runtime = kernel.runtime;
  const auto ask = [&](auto query, auto... arguments) {
    int answer = 0;
    if (query(&answer, kernel.address, arguments...) == cudaSuccess) return answer;
    runtime.clear_error();
    return 0;
  };
  const bool cooperative = std::exchange(launch.cooperative, false);
  const auto threads = static_cast<int>(launch.block.x * launch.block.y * launch.block.z);

  occupancy room;
  if (cooperative)
    room.blocks_per_multiprocessor = ask(runtime.count_resident_blocks, threads, launch.shared_bytes);
  if (!has_clusters(launch.device)) return room;
  if (cooperative)
    room.resident_clusters = ask(runtime.count_resident_clusters, extended_config(launch).get());
  // The limit is wanted for any grid, and not only for one that this grid is a multiple of.
  launch.cluster = {0, 0, 0};
  launch.grid = 1024;
  room.largest_cluster = ask(runtime.find_largest_cluster, extended_config(launch).get());
  return room;
}

}  // namespace

cudaError_t get_name_from_driver(const char** name, cudaFunction_t kernel) {
  // A runtime gives out only the functions that are as old as itself.
  static const auto get_name = reinterpret_cast<CUresult (*)(const char**, CUfunction)>(
      os::find_loaded_function("libcuda.so.1", "cuFuncGetName"));
  return get_name != nullptr ? static_cast<cudaError_t>(get_name(name, kernel)) : cudaErrorNotSupported;
}

bool device_supports_grouping(const launch_info& launch) noexcept {
  const bool needs_clusters = launch.cluster.x > 1 || launch.cluster.y > 1 || launch.cluster.z > 1;
  return (!needs_clusters || has_clusters(launch.device)) &&
         (!launch.cooperative || device_attribute(cudaDevAttrCooperativeLaunch, launch.device) != 0);
}

cudaError_t start_grouped_kernel(const kernel_ref& kernel, const launch_info& launch, void** values) {
  return kernel.runtime.launch_with_attributes(extended_config(launch).get(), kernel.address, values);
}

bool blames_configuration(cudaError_t status) noexcept {
  return status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration ||
         status == cudaErrorLaunchOutOfResources || status == cudaErrorCooperativeLaunchTooLarge ||
         status == cudaErrorInvalidClusterSize;
}

void throw_bad_launch(cudaError_t status, const kernel_ref& kernel, const launch_info& launch) {
  cudaFuncAttributes attributes{};
  if (kernel.runtime.get_attributes(&attributes, kernel.address) != cudaSuccess) kernel.runtime.clear_error();
  if (is_grouped(launch) || attributes.requiredClusterWidth != 0 || attributes.clusterDimMustBeSet != 0) {
    const occupancy room = measure_occupancy(kernel, launch);
    if (const auto found = report_bad_grouping(status, launch, attributes, room, checks_are_on()))
      raise(*found, launch.at);
  }
  raise(report_bad_launch(status, launch, attributes, checks_are_on()), launch.at);
}

}  // namespace cuguard::detail
