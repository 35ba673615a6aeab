// Every report is worded in messages/. The rest of the library passes plain structs.
#pragma once

#include "report/info.hpp"
#include "report/report.hpp"

#include <cuguard/memory_usage.hpp>

#include <chrono>

namespace cuguard::detail {

// access.cpp: a view was used wrongly.

struct failed_access {
  fault what;
  word index;
  word extent;
  word detail;
  record_id id;
  element type;
  std::optional<buffer_info> buffer;
  // Only from a kernel.
  bool in_shared_memory = false;
  std::vector<word> array_extents{};
  bool is_only_index = true;  // No thread failed with another.
};

/// The headline and the hint for an access, and where its view lies in its buffer.
report begin_report(const failed_access& access);
std::string position_in_buffer(const failed_access& access);

report report_access(const failed_access& access);
report report_host_access(const failed_access& access);
report report_repeating_destination(const char* call, std::size_t axis,
                                    const std::optional<buffer_info>& buffer);

// kernel.cpp: a kernel failed.

report report_failed_launch(const failed_launch& failure);
/// The first, with a line for each fault of those that were queued behind it.
report report_failed_launches(const std::vector<failed_launch>& failures, bool overflowed);
report report_still_running(report fault);
report report_hung(report fault, std::chrono::seconds limit);
report report_trapped(report fault);
report report_consequence(report fault);
report report_uncollected(report fault);

// arguments.cpp: a call was given the wrong thing.

struct transfer_side {
  std::size_t rows;
  std::size_t cols;
  bool has_rows;
  const std::byte* data;
  std::optional<buffer_info> buffer;
};

struct unwritten_download {
  const char* call;
  std::size_t unwritten;
  std::size_t first;
  std::size_t size;
  element type;
  bool exposed;
  std::optional<launch_info> last_writer;
};

report report_size_overflow(count n, element type);
report report_size_mismatch(const char* call, const transfer_side& to, const transfer_side& from,
                            element type);
report report_overlap(const char* call, const transfer_side& to, const transfer_side& from, element type);
report report_unallocated(const role& as, const vacancy& why, const std::optional<buffer_info>& former);
report report_null_view(const role& as);
report report_moved_from(const char* what);
report report_dead_stream();
report report_stale(const role& as, const std::optional<buffer_info>& buffer);
report report_unwritten_copy(const unwritten_download& download, const std::optional<buffer_info>& buffer);
report report_host_pointer(const role& as, const void* pointer);
report report_pointer_to_nowhere(const role& as, const void* pointer);
report report_host_view_of_device(const role& as, const void* pointer);
report report_device_view_of_host(const role& as, const void* pointer,
                                  const std::optional<buffer_info>& buffer, bool readable);
report report_bad_symbol();
report report_borrowed_too_much(const buffer_info& borrowed);
report report_wrong_device(const role& as, int home, int current, const std::optional<buffer_info>& buffer);
report report_bad_adoption(const void* pointer);
report report_adopted_too_much(const buffer_info& adopted, std::size_t offset, std::size_t allocated_bytes);
report report_adopted_beyond_the_end(const buffer_info& adopted);
report report_misaligned_resource(const buffer_info& buffer, std::size_t alignment);
report report_resource_of_host_memory(const buffer_info& buffer);
report report_aliased_restrict(std::size_t first, std::size_t second, const launch_info& launch,
                               const std::optional<buffer_info>& buffer);

// order.cpp: nothing orders two uses.

report report_unordered(const use_info& earlier, const use_info& later,
                        const std::optional<buffer_info>& buffer);
report report_early_host_access(const failed_access& access, const use_info& transfer);

// launch.cpp: a kernel could not start.

report report_bad_dimension(const char* what, int axis, count value, std::size_t limit);
report report_bad_shared_size(count bytes);
report report_bad_launch(cudaError_t status, const launch_info& launch, const cudaFuncAttributes& kernel,
                         bool checked);

// runtime.cpp: the runtime failed, or the program was set up wrongly.

report report_status(cudaError_t status, const char* call);
report report_lost_context(cudaError_t status, const char* call, const std::vector<launch_info>& suspects);
report report_context_lost_since(report fault, cudaError_t status);
report report_crashed_launch(cudaError_t status, const launch_info& launch);
report report_out_of_memory(const buffer_info& wanted, std::size_t free, std::size_t total,
                            const std::vector<buffer_info>& largest_first);
report report_exhausted_resource(const buffer_info& wanted);
std::string describe_usage(const memory_usage& usage);
std::string describe_buffer(const buffer_info& buffer);
report report_mixed_modes(const std::string& checked_file, const std::string& release_file);
report report_bad_setting(const char* variable, std::string_view value, const char* allowed,
                          const char* used);

}  // namespace cuguard::detail
