#include "api/call.hpp"
#include "api/kernel_start.hpp"
#include "api/passed_views.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "checks/memory_space.hpp"
#include "checks/shadow_search.hpp"
#include "faults/collection.hpp"
#include "records/lasting_text.hpp"
#include "records/launch_log.hpp"
#include "report/messages.hpp"
#include "report/settings.hpp"

#include <cuguard/launch.hpp>

namespace cuguard::detail {
namespace {

bool blocks(const work_stream& stream) { return settings::launches_block() && !stream.captured(); }

/// Whether the runtime knew the memory behind this id when its view was made.
bool is_verified(record_id id) {
  const records_lock records;
  const record* const entry = records.find(id);
  return id != 0 && (entry == nullptr || !entry->unverified);
}

void validate(const argument& a, const role& as, const launch_info& launch, const work_stream& stream) {
  if (a.role == argument::opaque) return;
  expect_allocated(a.source, as, launch.at);
  // Asking the runtime about every view would show in the cost of a release launch.
  const bool is_raw = a.role == argument::raw_pointer;
  const bool may_be_anywhere =
      checks_are_on() && a.source.owner == nullptr && a.source.size() != 0 && !a.may_point_anywhere;
  if (is_raw || (may_be_anywhere && !is_verified(a.source.id)))
    expect_kernel_can_use(a.source.data, as, stream, launch.at);
  if (is_raw || checks_are_on() || a.source.owner != nullptr)
    expect_reachable(a.source, launch.device, as, launch.at);
}

void submit(const kernel_ref& kernel, const launch_info& launch, void** values, const work_stream& stream) {
  cudaError_t status = start_kernel(kernel, launch, values);
  if (status == cudaSuccess && blocks(stream)) status = cudaStreamSynchronize(launch.stream);
  if (status == cudaSuccess) return;
  kernel.runtime.clear_error();
  if (launch.number != 0) forget_launch(launch.number);

  if (kills_context(status) && blocks(stream)) {
    collect_faults(collection::from_host_memory);
    throw_queued_fault(status, launch.at);
    mark_context_lost();
    raise(report_crashed_launch(status, launch), launch.at);
  }
  if (blames_configuration(status)) throw_bad_launch(status, kernel, launch);
  check_cuda(status);
}

void launch_in_context(const kernel_ref& kernel, const located_config& how, const argument* arguments,
                       void** values, std::size_t count) {
  const launch_config& config = how.config;
  shared_stream::expect_alive(config.stream, how.at);
  const work_stream stream(config.stream.get());

  launch_info launch;
  context_state* const home = checks_are_on() ? &enter_context(how.at) : nullptr;
  if (home != nullptr) {
    launch.device = home->device;
  } else if (device_count() != 1) {
    check_cuda(cudaGetDevice(&launch.device));
  }
  launch.kernel = &kernel_name(kernel);
  launch.at = lasting(how.at);
  launch.grid = config.grid;
  launch.block = config.block;
  launch.shared_bytes = config.shared_bytes;
  launch.cluster = grouping::cluster_of(config);
  launch.cooperative = grouping::is_cooperative(config);
  launch.stream = stream.handle();
  launch.thread = std::this_thread::get_id();

  poll_faults(stream, how.at);
  if (const int owner = shared_stream::device_of(config.stream).value_or(launch.device);
      owner != launch.device) {
    raise(report_wrong_device({"the stream", "launch"}, owner, launch.device, std::nullopt), how.at);
  }
  for (std::size_t i = 0; i < count; ++i) {
    validate(arguments[i], {i + 1, launch.kernel}, launch, stream);
    values[i] = const_cast<void*>(arguments[i].value);
  }
  if (coverage::is_empty(config)) return;
  if (is_grouped(launch) && !device_supports_grouping(launch)) throw_bad_launch(cudaSuccess, kernel, launch);
  // With this, a crash that the launch returns can only be its own.
  if (blocks(stream)) wait_for_stream(launch.stream, how.at);
  if (home == nullptr) {
    submit(kernel, launch, values, stream);
    return log_submitted(launch);
  }

  passed_views views(arguments, values, count);
  launch.captured = stream.captured();
  launch.hides_views = views.may_hide_others();
  launch.takes_memory = views.may_reach_memory();
  if (!launch.captured) {
    collect_verdicts(*home);
    views.mark_trusted();
  }
  work run{
      use_kind::kernel, {"launch", how.at}, config.stream, stream, views.uses(), {}, false, &launch, home};
  tell_checks(&check::before_use, run);
  launch.number = log_launch(launch);
  views.stamp(launch.number);
  submit(kernel, launch, values, stream);
  mark_submitted(launch.number);
  tell_checks(&check::after_use, run);
}

}  // namespace

void launch_kernel(const kernel_ref& kernel, const located_config& how, const argument* arguments,
                   void** values, std::size_t count) {
  const auto body = [&] { launch_in_context(kernel, how, arguments, values, count); };
  // A launch that does not wait makes no call that could ruin a capture, and is spared the cost of preventing
  // that.
  settings::launches_block() ? public_call({"launch", how.at}, body) : blaming({"launch", how.at}, body);
}

}  // namespace cuguard::detail
