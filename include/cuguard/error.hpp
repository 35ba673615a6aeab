// What the library throws, and where its warnings go.
#pragma once

#include <cuguard/detail/site.hpp>
#include <cuguard/version.hpp>

#include <functional>
#include <new>
#include <stdexcept>

namespace cuguard {

/// The kinds of mistake. More may be added.
enum class errc {
  out_of_bounds,
  unallocated,
  stale_view,
  wrong_memory_space,
  wrong_device,
  misaligned,
  size_mismatch,
  size_overflow,
  overlap,
  uninitialized,
  unordered,
  bad_launch,
  cuda,
  data_race
};

/// The name of the enumerator, such as "out_of_bounds".
std::string to_string(errc kind);

namespace detail {

struct error_info {
  errc kind = errc::cuda;
  cudaError_t status = cudaSuccess;
  bool context_lost = false;
  std::ptrdiff_t index = 0;
  std::size_t extent = 0;
};

[[noreturn]] void throw_status(cudaError_t status, const char* call, site at);

}  // namespace detail

/// A mistake that cuguard found, or a failure of the CUDA runtime. `what()` is the whole report.
class error : public std::runtime_error {
 public:
  error(const detail::error_info& info, const char* report) : std::runtime_error(report), info_(info) {}

  errc kind() const noexcept { return info_.kind; }
  /// What the runtime returned; `cudaSuccess` for a mistake that it never saw.
  cudaError_t status() const noexcept { return info_.status; }
  /// Whether every later CUDA call in this process will fail too.
  bool context_lost() const noexcept { return info_.context_lost; }
  /// For an access, the index that was used and the number of elements that there were. Otherwise 0.
  std::ptrdiff_t index() const noexcept { return info_.index; }
  std::size_t extent() const noexcept { return info_.extent; }

 private:
  detail::error_info info_;
};

/// A failed allocation. `what()` says what was asked and what is free.
class out_of_memory : public std::bad_alloc {
 public:
  explicit out_of_memory(const error& report) noexcept : report_(report) {}
  const char* what() const noexcept override { return report_.what(); }

 private:
  error report_;
};

/// Throws an `error` of kind `cuda` unless `status` is `cudaSuccess`, and clears the runtime's last error.
inline void throw_on_error(cudaError_t status, source_line at = detail::site::here()) {
  if (status != cudaSuccess) detail::throw_status(status, "a CUDA call", at);
}

/// Throws a fault that has already arrived from a kernel. Does not wait for any.
void throw_if_faulted(source_line at = detail::site::here());

/// Sends warnings to `handler`, on the thread that finds them, and returns the handler before it.
/// An empty one restores printing to stderr.
std::function<void(const error&)> set_warning_handler(std::function<void(const error&)> handler);

}  // namespace cuguard
