// Reports of cooperative launches, clusters and events.
#pragma once

#include "report/info.hpp"
#include "report/report.hpp"

namespace cuguard::detail {

/// How much of one kernel the device can run at once, with a launch's block and shared memory. A number that
/// the runtime could not give is 0.
struct occupancy {
  int blocks_per_multiprocessor = 0;
  int resident_clusters = 0;
  int largest_cluster = 0;
};

report report_bad_cluster_extent(int axis, count value);
/// What is wrong with a launch's clusters, or with its being cooperative, if anything is.
std::optional<report> report_bad_grouping(cudaError_t status, const launch_info& launch,
                                          const cudaFuncAttributes& kernel, const occupancy& room,
                                          bool checked);

report report_null_event();
/// `which` is the parameter of `elapsed_ms`.
report report_untimed_event(const char* which);

}  // namespace cuguard::detail
