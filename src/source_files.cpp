#include "source_files.hpp"

#include "exit.hpp"
#include "lasting_text.hpp"
#include "runtime.hpp"
#include "warnings.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace cuguard::detail {
namespace {

std::atomic<bool> checked_seen{false};
std::atomic<bool> mix_to_report{false};
std::atomic<unsigned> loaded{0};

struct file_list {
  std::mutex mutex;
  std::vector<kernel_file> with_kernels;
  std::string first_checked;
  std::string first_release;
};

}  // namespace

source_file::source_file(const char* name, bool checked, port_finder find_port) noexcept {
  if (checked) watch_for_any_end();
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  if (checked) checked_seen = true;
  if (find_port != nullptr) files.with_kernels.push_back({this, loaded++, find_port});

  std::string& first = checked ? files.first_checked : files.first_release;
  if (!first.empty()) return;
  first = name;
  mix_to_report = !files.first_checked.empty() && !files.first_release.empty();
}

source_file::~source_file() {
  note_unloading();
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  auto& list = files.with_kernels;
  list.erase(std::remove_if(list.begin(), list.end(), [this](const auto& f) { return f.file == this; }),
             list.end());
}

bool any_file_is_checked() noexcept { return checked_seen.load(std::memory_order_relaxed); }

unsigned kernel_files_loaded() noexcept { return loaded; }

std::vector<kernel_file> kernel_files() {
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  return files.with_kernels;
}

// Not from the constructor above: before `main` there is no handler yet, and nobody to catch an exception.
void warn_of_mixed_modes(site at) {
  if (!mix_to_report.load(std::memory_order_relaxed) || !mix_to_report.exchange(false)) return;
  const auto& files = forever<file_list>();
  warn(report_mixed_modes(files.first_checked, files.first_release), at);
}

}  // namespace cuguard::detail
