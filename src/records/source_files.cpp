#include "records/source_files.hpp"

#include "cuda/forever.hpp"
#include "records/lasting_text.hpp"
#include "report/messages.hpp"
#include "report/settings.hpp"
#include "report/warnings.hpp"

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

void add_source_file(const source_file& file, const char* name, bool checked, file_calls calls) {
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  if (checked) checked_seen = true;
  if (calls.find_link != nullptr) files.with_kernels.push_back({&file, loaded++, calls});

  std::string& first = checked ? files.first_checked : files.first_release;
  if (!first.empty()) return;
  first = name;
  mix_to_report = !files.first_checked.empty() && !files.first_release.empty();
}

void remove_source_file(const source_file& file) noexcept {
  count_unloading();
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  auto& list = files.with_kernels;
  list.erase(std::remove_if(list.begin(), list.end(), [&](const auto& f) { return f.file == &file; }),
             list.end());
}

bool checks_are_on() noexcept { return checked_seen.load(std::memory_order_relaxed); }

bool tracking_is_on() { return checks_are_on() && settings::tracks(); }

unsigned kernel_files_loaded() noexcept { return loaded; }

std::vector<kernel_file> kernel_files() {
  auto& files = forever<file_list>();
  const std::lock_guard lock(files.mutex);
  return files.with_kernels;
}

// Not as a file is added: before `main` there is no handler yet, and nobody to catch an exception.
void warn_of_mixed_modes(site at) {
  if (!mix_to_report.load(std::memory_order_relaxed) || !mix_to_report.exchange(false)) return;
  const auto& files = forever<file_list>();
  warn(report_mixed_modes(files.first_checked, files.first_release), at);
}

}  // namespace cuguard::detail
