#include "faults.hpp"
#include "launch_log.hpp"
#include "mailbox.hpp"
#include "memory_space.hpp"
#include "passed_views.hpp"
#include "shared_stream.hpp"
#include "stream_order.hpp"

#include <cuguard/launch.hpp>

#include <cstdlib>

namespace cuguard::detail {
namespace {

bool blocks(cudaStream_t stream) {
  static const bool blocking = [] {
    const char* const setting = std::getenv("CUDA_LAUNCH_BLOCKING");
    return setting != nullptr && std::string_view(setting) == "1";
  }();
  return blocking && !is_capturing(stream);
}

void validate(const argument& a, const role& as, int device, const call_site& call, bool checked) {
  if (a.role == argument::opaque) return;
  expect_allocated(a.source, as, call.at);
  // Asking the runtime about every view would show in the cost of a release launch.
  const bool is_raw = a.role == argument::raw_pointer;
  const bool has_no_record = a.source.id == 0 && a.source.size() != 0 && !a.may_point_anywhere;
  if (is_raw || (checked && has_no_record)) expect_kernel_can_use(a.source.data, as, call);
  if (is_raw || checked || a.source.owner != nullptr) expect_reachable(a.source, device, as, call);
}

[[noreturn]] void throw_refusal(cudaError_t status, const kernel_ref& kernel, const launch_facts& launch,
                                bool checked) {
  if (kills_context(status) && blocks(launch.stream)) {
    note_loss_reported();
    raise(report_crashed_launch(status, launch), launch.at);
  }
  if (status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration ||
      status == cudaErrorLaunchOutOfResources) {
    cudaFuncAttributes attributes{};
    if (kernel.get_attributes(&attributes, kernel.address) != cudaSuccess) kernel.clear_error();
    raise(report_bad_launch(status, launch, attributes, checked), launch.at);
  }
  throw_status(status, "launch", launch.at);
}

void submit(const kernel_ref& kernel, const launch_facts& launch, std::uint32_t number, void** values,
            bool checked) {
  cudaError_t status =
      kernel.launch(kernel.address, launch.grid, launch.block, values, launch.shared_bytes, launch.stream);
  if (status == cudaSuccess && blocks(launch.stream)) {
    const relaxed_capture relaxed;
    status = cudaStreamSynchronize(launch.stream);
  }
  if (status == cudaSuccess) return note_submitted(number);
  kernel.clear_error();
  forget_launch(number);
  throw_refusal(status, kernel, launch, checked);
}

}  // namespace

void launch_kernel(const kernel_ref& kernel, const located_config& how, const argument* arguments,
                   void** values, std::size_t count, bool checked) {
  const call_site call{"launch", how.at};
  const launch_config& config = how.config;

  launch_facts launch;
  context* const home = checked ? &connected_context(call) : nullptr;
  if (checked) {
    launch.device = home->device;
  } else {
    check(cudaGetDevice(&launch.device), call);
  }
  launch.kernel = &kernel_name(kernel);
  launch.at = how.at;
  launch.grid = config.grid;
  launch.block = config.block;
  launch.shared_bytes = config.shared_bytes;
  launch.stream = config.stream.get();
  launch.thread = std::this_thread::get_id();

  poll_faults(launch.stream, how.at);
  if (const int owner = shared_stream::device_of(config.stream).value_or(launch.device);
      owner != launch.device) {
    raise(report_wrong_device({"the stream", "launch"}, owner, launch.device, std::nullopt), how.at);
  }
  for (std::size_t i = 0; i < count; ++i) {
    validate(arguments[i], {i + 1, launch.kernel}, launch.device, call, checked);
    values[i] = const_cast<void*>(arguments[i].value);
  }
  if (coverage::is_empty(config)) return;
  // With this, a crash that the launch returns can only be its own.
  if (blocks(launch.stream)) wait_for_stream(launch.stream, call);
  if (!checked) return submit(kernel, launch, log_launch(launch), values, checked);

  launch.captured = is_capturing(launch.stream);
  passed_views views(arguments, values, count);
  launch.hides_views = views.may_hide_others();
  if (!launch.captured) views.vouch(call);
  operation run(use_kind::kernel, call, config.stream, launch.kernel, home);
  views.declare_uses(run);
  run.begin();
  const std::uint32_t number = log_launch(launch);
  views.stamp(number);
  submit(kernel, launch, number, values, checked);
  run.end();
}

}  // namespace cuguard::detail
