#include "faults.hpp"
#include "lasting_text.hpp"
#include "launch_log.hpp"
#include "mailbox.hpp"
#include "memory_space.hpp"
#include "passed_views.hpp"
#include "settings.hpp"
#include "shared_stream.hpp"
#include "stream_order.hpp"
#include "warnings.hpp"

#include <cuguard/launch.hpp>

namespace cuguard::detail {
namespace {

bool blocks(cudaStream_t stream) { return settings::launches_block() && !is_capturing(stream); }

/// Whether the runtime has vouched for the memory behind this id.
bool is_verified(record_id id) {
  const records_lock records;
  const record* const entry = records.find(id);
  return id != 0 && (entry == nullptr || !entry->unverified);
}

void validate(const argument& a, const role& as, const launch_facts& launch, const call_site& call,
              bool checked) {
  if (a.role == argument::opaque) return;
  expect_allocated(a.source, as, call.at);
  // Asking the runtime about every view would show in the cost of a release launch.
  const bool is_raw = a.role == argument::raw_pointer;
  const bool may_be_anywhere =
      checked && a.source.owner == nullptr && a.source.size() != 0 && !a.may_point_anywhere;
  if (is_raw || (may_be_anywhere && !is_verified(a.source.id)))
    expect_kernel_can_use(a.source.data, as, launch.stream, call);
  if (is_raw || checked || a.source.owner != nullptr) expect_reachable(a.source, launch.device, as, call);
}

/// The kernel may keep to different parts of the two, so this is only likely a mistake.
void warn_of_aliased_restrict(const argument* arguments, std::size_t count, const launch_facts& launch) {
  for (std::size_t second = 0; second < count; ++second) {
    const argument& b = arguments[second];
    for (std::size_t first = 0; b.restricted && first < second; ++first) {
      const argument& a = arguments[first];
      if (!a.restricted || !(a.writable || b.writable) ||
          !overlap(a.source, a.element_bytes, b.source, b.element_bytes))
        continue;
      warn(report_aliased_restrict(first + 1, second + 1, launch, find_buffer(a.source.id)), launch.at);
    }
  }
}

[[noreturn]] void throw_refusal(cudaError_t status, const kernel_ref& kernel, const launch_facts& launch,
                                bool checked) {
  if (kills_context(status) && blocks(launch.stream)) {
    mark_context_lost();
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

  shared_stream::expect_alive(config.stream, how.at);
  launch_facts launch;
  context* const home = checked ? &connected_context(call) : nullptr;
  if (checked) {
    launch.device = home->device;
  } else {
    check(cudaGetDevice(&launch.device), call);
  }
  launch.kernel = &kernel_name(kernel);
  launch.at = lasting(how.at);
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
    validate(arguments[i], {i + 1, launch.kernel}, launch, call, checked);
    values[i] = const_cast<void*>(arguments[i].value);
  }
  if (coverage::is_empty(config)) return;
  // With this, a crash that the launch returns can only be its own.
  if (blocks(launch.stream)) wait_for_stream(launch.stream, call);
  if (!checked) return submit(kernel, launch, log_launch(launch), values, checked);

  warn_of_aliased_restrict(arguments, count, launch);
  launch.captured = is_capturing(launch.stream);
  passed_views views(arguments, values, count);
  launch.hides_views = views.may_hide_others();
  launch.takes_memory = views.may_reach_memory();
  if (!launch.captured) views.vouch(call);
  operation run(use_kind::kernel, call, config.stream, launch.kernel, home);
  views.declare_uses(run);
  run.begin();
  launch.number = log_launch(launch);
  views.stamp(launch);
  submit(kernel, launch, launch.number, values, checked);
  run.end();
}

}  // namespace cuguard::detail
