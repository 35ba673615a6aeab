// Reports of a kernel that could not start. The runtime gives one code for most causes, so they are sought
// here.
#include "cuda/runtime.hpp"
#include "report/messages.hpp"
#include "report/phrases.hpp"

namespace cuguard::detail {
namespace {

std::optional<report> find_bad_dimension(const char* what, dim3 size, const cudaDeviceAttr (&limits)[3],
                                         int device) {
  const unsigned values[] = {size.x, size.y, size.z};
  for (int axis = 0; axis < 3; ++axis) {
    const auto limit = static_cast<unsigned>(device_attribute(limits[axis], device));
    if (values[axis] == 0 || values[axis] > limit)
      return report_bad_dimension(what, axis, values[axis], limit);
  }
  return std::nullopt;
}

std::optional<report> find_too_many_threads(const launch_info& launch, const cudaFuncAttributes& kernel,
                                            bool checked) {
  const long long threads = 1LL * launch.block.x * launch.block.y * launch.block.z;
  const int device_limit = device_attribute(cudaDevAttrMaxThreadsPerBlock, launch.device);
  if (threads > device_limit) {
    return report(errc::bad_launch,
                  cat("a block has ", threads, " threads, and the limit is ", device_limit));
  }
  if (kernel.maxThreadsPerBlock == 0 || threads <= kernel.maxThreadsPerBlock) return std::nullopt;

  report finding(errc::bad_launch, cat("a block has ", threads, " threads, and this kernel's limit is ",
                                       kernel.maxThreadsPerBlock));
  // Registers are given out to four warps at a time, and eight to a thread.
  const int registers = device_attribute(cudaDevAttrMaxRegistersPerBlock, launch.device);
  const long long needed = (threads + 127) / 128 * 128 * ((kernel.numRegs + 7) / 8 * 8);
  if (needed <= registers) return finding.hint("the limit is the kernel's __launch_bounds__");
  finding.add("registers", cat(kernel.numRegs, " for each thread, and a block may have ", registers));
  return finding.hint(
      cat(checked ? "checks add registers, and may have taken the kernel over its limit: " : "",
          "declare it __launch_bounds__(", threads, "), or use smaller blocks"));
}

std::optional<report> find_too_much_shared(const launch_info& launch, const cudaFuncAttributes& kernel) {
  const auto limit = static_cast<std::size_t>(kernel.maxDynamicSharedSizeBytes);
  if (kernel.maxThreadsPerBlock == 0 || launch.shared_bytes <= limit) return std::nullopt;
  const auto most =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, launch.device));
  return report(errc::bad_launch,
                cat(launch.shared_bytes,
                    " bytes of dynamic shared memory were asked for, and this kernel's limit is ", limit))
      .hint(cat("cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize raises it, up to ",
                most - kernel.sharedSizeBytes));
}

}  // namespace

report report_bad_dimension(const char* what, int axis, count value, std::size_t limit) {
  report finding(errc::bad_launch,
                 cat(what, ' ', "xyz"[axis], " is ", number(value), ", and must be from 1 to ", limit));
  const bool empty_grid = value.bits == 0 && std::string_view(what) == "grid";
  return finding.hint(empty_grid ? "cover(n) rounds up, and launches nothing for no elements" : "");
}

report report_bad_shared_size(count bytes) {
  return {errc::bad_launch, cat(number(bytes),
                                " bytes of dynamic shared memory were asked for, and the size "
                                "must be from 0 to the kernel's limit")};
}

report report_bad_launch(cudaError_t status, const launch_info& launch, const cudaFuncAttributes& kernel,
                         bool checked) {
  std::optional<report> found = find_bad_dimension(
      "grid", launch.grid, {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ},
      launch.device);
  if (!found) {
    found = find_bad_dimension("block", launch.block,
                               {cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ},
                               launch.device);
  }
  if (!found) found = find_too_many_threads(launch, kernel, checked);
  if (!found) found = find_too_much_shared(launch, kernel);
  if (!found) found = report(errc::bad_launch, cat("the runtime refused it with ", cudaGetErrorName(status)));
  found->info.status = status;
  return found->add("launch", describe_launch(launch));
}

}  // namespace cuguard::detail
