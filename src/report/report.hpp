// Every report is worded in this folder. The rest of the library passes facts.
#pragma once

#include "../facts.hpp"

#include <cuguard/error.hpp>
#include <cuguard/memory_usage.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace cuguard::detail {

struct report {
  struct line {
    const char* label;
    std::string text;
  };

  report(errc kind, const std::string& summary);

  /// Does nothing for empty text.
  report& add(const char* label, std::string text);
  report& hint(std::string text);

  error_facts facts;
  std::string headline;
  std::vector<line> lines;
  std::string advice;
  bool deferred = false;  // Found after the fact: the line that throws it is not the one at fault.
};

error to_error(const report& finding, site thrown_at);
error to_warning(const report& finding, site at);
[[noreturn]] void raise(const report& finding, site at);
void print(const error& e);
void print(const report& finding);
/// For the failure of a call, when there is no memory for a report.
void print_without_memory(cudaError_t status, const char* call) noexcept;

/// Once an error has killed the context, every later one says so.
void mark_context_lost() noexcept;
bool is_context_lost() noexcept;

/// What a buffer or pointer is to the call that complains of it. Cheap, as it is made before any check fails.
struct role {
  role(const char* description, const char* call = nullptr) : noun(description), of_call(call) {}
  role(std::size_t position, const std::string* mangled_kernel)
      : argument(position), kernel(mangled_kernel) {}

  const char* noun = nullptr;
  const char* of_call = nullptr;
  std::size_t argument = 0;
  const std::string* kernel = nullptr;
};

// access.cpp: a view was used wrongly.

struct failed_access {
  fault what;
  word index;
  word extent;
  word detail;
  record_id id;
  element type;
  std::optional<buffer_facts> buffer;
  // Only from a kernel.
  bool in_shared_memory = false;
  std::vector<word> array_extents{};
  bool is_only_index = true;  // No thread failed with another.
};

report report_access(const failed_access& access);
report report_host_access(const failed_access& access);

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
  std::optional<buffer_facts> buffer;
};

struct unwritten_download {
  const char* call;
  std::size_t unwritten;
  std::size_t first;
  std::size_t size;
  element type;
  bool exposed;
  std::optional<launch_facts> last_writer;
};

report report_size_overflow(count n, element type);
report report_size_mismatch(const char* call, const transfer_side& to, const transfer_side& from,
                            element type);
report report_overlap(const char* call, const transfer_side& to, const transfer_side& from, element type);
report report_unallocated(const role& as, const vacancy& why, const std::optional<buffer_facts>& former);
report report_null_view(const role& as);
report report_moved_from(const char* what);
report report_dead_stream();
report report_stale(const role& as, const std::optional<buffer_facts>& buffer);
report report_unwritten_copy(const unwritten_download& download, const std::optional<buffer_facts>& buffer);
report report_host_pointer(const role& as, const void* pointer);
report report_pointer_to_nowhere(const role& as, const void* pointer);
report report_host_view_of_device(const role& as, const void* pointer);
report report_device_view_of_host(const role& as, const void* pointer,
                                  const std::optional<buffer_facts>& buffer, bool readable);
report report_bad_symbol();
report report_borrowed_too_much(const buffer_facts& borrowed);
report report_wrong_device(const role& as, int home, int current, const std::optional<buffer_facts>& buffer);
report report_bad_adoption(const void* pointer);
report report_adopted_too_much(const buffer_facts& adopted, std::size_t offset, std::size_t allocated_bytes);
report report_aliased_restrict(std::size_t first, std::size_t second, const launch_facts& launch,
                               const std::optional<buffer_facts>& buffer);

// order.cpp: nothing orders two uses.

report report_race(const use_facts& earlier, const use_facts& later,
                   const std::optional<buffer_facts>& buffer);
report report_early_host_access(const failed_access& access, const use_facts& transfer);

// launch.cpp: a kernel could not start.

report report_bad_dimension(const char* what, int axis, count value, std::size_t limit);
report report_bad_shared_size(count bytes);
report report_bad_launch(cudaError_t status, const launch_facts& launch, const cudaFuncAttributes& kernel,
                         bool checked);

// runtime.cpp: the runtime failed, or the program was set up wrongly.

report report_status(cudaError_t status, const char* call);
report report_lost_context(cudaError_t status, const char* call, const std::vector<launch_facts>& suspects);
report report_context_lost_since(report fault, cudaError_t status);
report report_crashed_launch(cudaError_t status, const launch_facts& launch);
report report_out_of_memory(const buffer_facts& wanted, std::size_t free, std::size_t total,
                            const std::vector<buffer_facts>& largest_first);
std::string describe_usage(const memory_usage& usage);
std::string describe_buffer(const buffer_facts& buffer);
report report_mixed_modes(const std::string& checked_file, const std::string& release_file);
report report_bad_setting(const char* variable, std::string_view value, const char* allowed,
                          const char* used);

}  // namespace cuguard::detail
