// Reports of a launch whose blocks cannot run together as it asks: in clusters, or all at once.
#include "cuda/runtime.hpp"
#include "report/launch_messages.hpp"
#include "report/phrases.hpp"

namespace cuguard::detail {
namespace {

/// The blocks that a cluster may have on every device with clusters.
constexpr int portable_cluster = 8;

/// Below 2^63 for any cluster, and for any grid within a device's limits.
std::size_t blocks_in(dim3 d) { return std::size_t{d.x} * d.y * d.z; }

std::string shape_text(dim3 d) { return cat(d.x, 'x', d.y, 'x', d.z); }

/// From `__cluster_dims__`, or zeros.
dim3 declared_cluster(const cudaFuncAttributes& kernel) {
  return {static_cast<unsigned>(kernel.requiredClusterWidth),
          static_cast<unsigned>(kernel.requiredClusterHeight),
          static_cast<unsigned>(kernel.requiredClusterDepth)};
}

std::optional<report> find_contradicted_declaration(dim3 asked, const cudaFuncAttributes& kernel) {
  const dim3 declared = declared_cluster(kernel);
  if (asked.x == 0 && declared.x == 0 && kernel.clusterDimMustBeSet != 0) {
    return report(errc::bad_launch, "the kernel must run in clusters, and the launch gives them no shape")
        .hint("launch it with config.cluster(shape)");
  }
  if (asked.x == 0 || declared.x == 0 ||
      (asked.x == declared.x && asked.y == declared.y && asked.z == declared.z))
    return std::nullopt;
  return report(errc::bad_launch,
                cat("clusters of ", shape_text(asked),
                    " blocks were asked for, and the kernel's __cluster_dims__ is ", shape_text(declared)))
      .hint("such a kernel needs no config.cluster(shape)");
}

std::optional<report> find_partial_cluster(dim3 grid, dim3 cluster) {
  const unsigned blocks[] = {grid.x, grid.y, grid.z};
  const unsigned steps[] = {cluster.x, cluster.y, cluster.z};
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned excess = blocks[axis] % steps[axis];
    if (excess == 0) continue;
    return report(errc::bad_launch, cat("grid ", "xyz"[axis], " is ", blocks[axis],
                                        ", which is no multiple of cluster ", "xyz"[axis], ", ", steps[axis]))
        .hint(cat("the grid counts blocks, not clusters: the next multiple is ",
                  std::size_t{blocks[axis]} - excess + steps[axis]));
  }
  return std::nullopt;
}

std::optional<report> find_large_cluster(dim3 cluster, const cudaFuncAttributes& kernel,
                                         const occupancy& room) {
  const bool portable = kernel.nonPortableClusterSizeAllowed == 0;
  const int limit = room.largest_cluster != 0 ? room.largest_cluster : portable ? portable_cluster : 0;
  if (limit == 0 || blocks_in(cluster) <= static_cast<std::size_t>(limit)) return std::nullopt;
  return report(errc::bad_launch,
                cat("a cluster has ", blocks_in(cluster), " blocks, and this kernel's limit is ", limit))
      .hint(portable && limit == portable_cluster
                ? "on some devices, cudaFuncSetAttribute with cudaFuncAttributeNonPortableClusterSizeAllowed "
                  "raises it"
                : "");
}

std::optional<report> find_missing_clusters(dim3 cluster, int device) {
  if (blocks_in(cluster) == 1 || device_attribute(cudaDevAttrClusterLaunch, device) != 0) return std::nullopt;
  const std::string asked = cat("clusters of ", blocks_in(cluster), " blocks were asked for, and ");
  if (runs_on_emulator()) {
    return report(errc::bad_launch, asked + "the emulator has no clusters")
        .hint("keep config.cluster(shape) behind #ifndef CUGUARD_EMULATOR, or ask cudaDevAttrClusterLaunch");
  }
  return report(errc::bad_launch, cat(asked, "device ", device, " has no clusters"))
      .hint(cat("they need compute capability 9.0, and it has ",
                device_attribute(cudaDevAttrComputeCapabilityMajor, device), '.',
                device_attribute(cudaDevAttrComputeCapabilityMinor, device)));
}

std::optional<report> find_bad_cluster(const launch_info& launch, dim3 cluster,
                                       const cudaFuncAttributes& kernel, const occupancy& room) {
  std::optional<report> found = find_contradicted_declaration(launch.cluster, kernel);
  if (found || blocks_in(cluster) == 0) return found;
  found = find_large_cluster(cluster, kernel, room);
  if (!found) found = find_partial_cluster(launch.grid, cluster);
  if (!found) found = find_missing_clusters(cluster, launch.device);
  return found;
}

std::optional<report> find_bad_cooperation(const launch_info& launch, dim3 cluster,
                                           const cudaFuncAttributes& kernel, const occupancy& room,
                                           bool checked) {
  if (device_attribute(cudaDevAttrCooperativeLaunch, launch.device) == 0)
    return report(errc::bad_launch, cat("device ", launch.device, " has no cooperative launches"));

  const bool clustered = blocks_in(cluster) > 1 && room.resident_clusters != 0;
  const auto groups = static_cast<std::size_t>(
      clustered ? room.resident_clusters : device_attribute(cudaDevAttrMultiProcessorCount, launch.device));
  const auto each = clustered ? blocks_in(cluster) : static_cast<std::size_t>(room.blocks_per_multiprocessor);
  if (each == 0 || blocks_in(launch.grid) <= groups * each) return std::nullopt;

  report finding(errc::bad_launch,
                 cat("a cooperative grid has ", blocks_in(launch.grid), " blocks, and the device can run ",
                     groups * each, " of them at once"));
  finding.add("resident", cat(counted(each, "block"), clustered ? " in" : " on", " each of ",
                              counted(groups, clustered ? "cluster" : "multiprocessor")));
  if (checked && !runs_on_emulator())
    finding.add("registers", cat(kernel.numRegs, " for each thread, with those that checks add"));
  return finding.hint(
      cat("size the grid with ",
          clustered ? "cudaOccupancyMaxActiveClusters" : "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
          ", and let each thread loop over its share of the work"));
}

}  // namespace

report report_bad_cluster_extent(int axis, count value) {
  return {errc::bad_launch, cat("cluster ", "xyz"[axis], " is ", number(value), ", and must be from 1 to ",
                                portable_cluster, ", or a little more on some devices")};
}

std::optional<report> report_bad_grouping(cudaError_t status, const launch_info& launch,
                                          const cudaFuncAttributes& kernel, const occupancy& room,
                                          bool checked) {
  const dim3 cluster = launch.cluster.x != 0 ? launch.cluster : declared_cluster(kernel);
  std::optional<report> found = find_bad_cluster(launch, cluster, kernel, room);
  if (!found && launch.cooperative) found = find_bad_cooperation(launch, cluster, kernel, room, checked);
  if (!found) return found;
  found->info.status = status;
  return found->add("launch", describe_launch(launch));
}

}  // namespace cuguard::detail
