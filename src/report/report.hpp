// A report, and the ways in which it reaches the user.
#pragma once

#include <cuguard/error.hpp>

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

  error_info info;
  std::string headline;
  std::vector<line> lines;
  std::string advice;
  bool deferred = false;        // Found after the fact: the line that throws it is not the one at fault.
  bool names_its_line = false;  // A deferred warning, which is given under the line at fault.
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

}  // namespace cuguard::detail
