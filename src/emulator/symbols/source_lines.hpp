// From addresses in code to the user's lines.
#pragma once

#include <string>
#include <vector>

namespace cuguard::detail::emulator {

struct source_line {
  std::string file;
  int number = 0;
};

/// A line of the user's, and those that called it. Lines of the emulator, the library, the toolkit and the
/// standard library are left out.
struct user_lines {
  std::vector<source_line> innermost_first;
  /// Whether lines were left out. A kernel of CUB, for one, has no others.
  bool has_library_lines = false;

  source_line innermost() const { return innermost_first.empty() ? source_line{} : innermost_first.front(); }
  /// `helper.cuh:5, called from scan.cu:20`.
  std::string text() const;
};

bool is_users_file(const std::string& path);

/// Asks `addr2line`, once for each address. The caller holds the machine's lock.
user_lines find_user_lines(const std::vector<const void*>& return_addresses);

/// Where host code made a call. Cheap to take, and looked up only for a report.
class host_place {
 public:
  host_place() = default;
  host_place(const char* file, int line) : known_{file, line} {}
  /// From the calling thread's stack.
  static host_place of_caller();

  user_lines lines() const { return known_.number != 0 ? user_lines{{known_}} : find_user_lines(stack_); }

 private:
  source_line known_;
  std::vector<const void*> stack_;
};

}  // namespace cuguard::detail::emulator
