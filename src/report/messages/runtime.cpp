// Reports of the runtime's own failures, and of a program that was set up wrongly.
#include "cuda/runtime.hpp"
#include "report/messages.hpp"
#include "report/phrases.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

std::string status_text(cudaError_t status) {
  return cat(cudaGetErrorName(status), " (", static_cast<int>(status), ": ", cudaGetErrorString(status), ')');
}

std::string architecture_hint() {
  int device = 0;
  succeeded(cudaGetDevice(&device));
  const std::string arch = cat(device_attribute(cudaDevAttrComputeCapabilityMajor, device),
                               device_attribute(cudaDevAttrComputeCapabilityMinor, device));
  return cat("the binary has no code that this GPU can run: compile with -arch=sm_", arch,
             ", or CMAKE_CUDA_ARCHITECTURES=", arch);
}

std::string remedy(cudaError_t status) {
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "there is no NVIDIA driver, or it is older than this CUDA runtime: install one, or build with "
             "cuguard_add_emulated_executable to run without a GPU";
    case cudaErrorNoDevice:
      return "no GPU is visible: check nvidia-smi and CUDA_VISIBLE_DEVICES, or build with "
             "cuguard_add_emulated_executable to run without one";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion: return architecture_hint();
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
      return "a stream is being captured: use the _async forms on that stream, and do not wait";
    default: return {};
  }
}

report crash(cudaError_t status, const std::string& summary) {
  report finding(errc::cuda, summary);
  finding.info.status = status;
  finding.info.context_lost = true;
  finding.deferred = true;
  return finding;
}

std::string from_line(const char* lead, site at) { return is_users_line(at) ? lead + place(at) : ""; }

/// A report that is not titled by its kind.
report untitled(errc kind, std::string headline) {
  report finding(kind, {});
  finding.headline = std::move(headline);
  return finding;
}

}  // namespace

report report_status(cudaError_t status, const char* call) {
  report finding(errc::cuda, cat(call, " failed with ", status_text(status)));
  finding.info.status = status;
  return finding.hint(remedy(status));
}

report report_lost_context(cudaError_t status, const char* call, const std::vector<launch_info>& suspects) {
  report finding = crash(status, "an earlier kernel crashed with " + status_text(status));
  finding.add("innocent", cat(call, " only met the error: nothing is wrong with its own arguments"));

  // A loop launches the same few kernels many times. The latest are kept if there are too many to list.
  std::vector<std::string> listed;
  for (auto launch = suspects.rbegin(); launch != suspects.rend(); ++launch) {
    std::string text = summary(*launch);
    if (std::find(listed.begin(), listed.end(), text) == listed.end()) listed.push_back(std::move(text));
  }
  constexpr std::size_t most = 16;
  if (listed.size() > most) finding.add("launched", cat(listed.size() - most, " earlier ones, and then"));
  for (std::size_t i = std::min(listed.size(), most); i-- > 0;) finding.add("launched", listed[i]);

  return finding.hint(cat(
      listed.empty() ? "no cuguard::launch ran since the last good wait, so look at <<<>>> and library calls"
      : listed.size() == 1
          ? "that is the only cuguard::launch since the last good wait; give it views to see the line"
          : "these ran since the last good wait; CUDA_LAUNCH_BLOCKING=1 names the one",
      ". The context is lost until the process ends"));
}

report report_context_lost_since(report fault, cudaError_t status) {
  if (!fault.info.context_lost)
    fault.add("context", "lost since, to " + status_text(status) + ": every later CUDA call fails");
  fault.info.status = status;
  fault.info.context_lost = true;
  return fault;
}

report report_crashed_launch(cudaError_t status, const launch_info& launch) {
  return crash(status, cat(kernel_title(*launch.kernel), " crashed with ", status_text(status)))
      .add("launched", summary(launch))
      .hint("give the kernel views to see the line. The context is lost until the process ends");
}

report report_out_of_memory(const buffer_info& wanted, std::size_t free, std::size_t total,
                            const std::vector<buffer_info>& largest_first) {
  const bool pinned = wanted.is_on_host();
  report finding =
      untitled(errc::cuda, cat("out of memory: ", subject(wanted), " needs ", in_bytes(wanted.bytes()),
                               pinned ? " of pinned host memory" : ""));
  finding.info.status = cudaErrorMemoryAllocation;
  if (!pinned)
    finding.add("free", cat(in_bytes(free), " of ", in_bytes(total), " on device ", wanted.device));

  constexpr int most = 5;
  int listed = 0;
  for (const buffer_info& b : largest_first) {
    if (b.is_on_host() != pinned || (!pinned && b.device != wanted.device)) continue;
    finding.add(listed == 0 ? "largest" : "",
                cat(subject(b), ", ", in_bytes(b.bytes()), from_line(", from ", b.allocated)));
    if (++listed == most) break;
  }
  return finding;
}

report report_exhausted_resource(const buffer_info& wanted) {
  report finding =
      untitled(errc::cuda, cat("out of memory: ", subject(wanted), " needs ", in_bytes(wanted.bytes()),
                               ", and its memory resource returned null"));
  finding.info.status = cudaErrorMemoryAllocation;
  return finding;
}

std::string describe_buffer(const buffer_info& buffer) {
  return subject(buffer) + from_line(" from ", buffer.allocated);
}

std::string describe_usage(const memory_usage& usage) {
  std::string text = cat(counted(usage.allocations.size(), "live allocation"), "; device memory ",
                         in_bytes(usage.device_bytes), ", at the peak ", in_bytes(usage.peak_device_bytes));
  for (const allocation_info& a : usage.allocations) {
    text += cat("\n  ", a.name.empty() ? "unnamed" : in_quotes(a.name), ", ", in_bytes(a.size_bytes), " on ",
                a.on_host ? "the host" : cat("device ", a.device), from_line(", from ", {a.file, a.line}));
  }
  return text;
}

report report_mixed_modes(const std::string& checked_file, const std::string& release_file) {
  return untitled(errc::size_mismatch, "checked and release files are mixed, and their views differ in size")
      .add("checked", checked_file)
      .add("release", release_file)
      .hint("define CUGUARD_CHECKS to the same value for every .cpp and .cu file");
}

report report_bad_setting(const char* variable, std::string_view value, const char* allowed,
                          const char* used) {
  return untitled(errc::cuda,
                  cat(variable, " is ", in_quotes(value), ", but must be ", allowed, "; using ", used));
}

}  // namespace cuguard::detail
