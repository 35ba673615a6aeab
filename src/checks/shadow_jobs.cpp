#include "checks/shadow_jobs.hpp"

#include "records/lasting_text.hpp"

#include <algorithm>
#include <mutex>

namespace cuguard::detail {
namespace {

/// Enough to fill any device, and few enough for the kernel's tally.
constexpr std::size_t most_blocks = 2048;

class loaded_shadow_kernel {
 public:
  /// The file whose copy is loaded, if that is still there.
  std::optional<kernel_file> file() {
    const std::lock_guard lock(mutex_);
    if (file_ && std::exchange(unloadings_seen_, unloadings()) != unloadings()) {
      const std::vector<kernel_file> files = kernel_files();
      if (std::none_of(files.begin(), files.end(), [&](const auto& f) { return f.number == file_->number; }))
        file_.reset();
    }
    return file_;
  }

  void set(const kernel_file& file) {
    const std::lock_guard lock(mutex_);
    file_ = file;
  }

 private:
  std::mutex mutex_;
  std::optional<kernel_file> file_;
  unsigned unloadings_seen_ = 0;
};

}  // namespace

void load_shadow_kernel(context_state& current, const kernel_file& file) {
  auto& loaded = current.part<loaded_shadow_kernel>();
  const auto start = file.calls.start_shadow_kernel;
  if (start != nullptr && tracking_is_on() && !loaded.file() && succeeded(start(nullptr, 0, nullptr)))
    loaded.set(file);
}

bool enqueue_shadow_job(context_state& current, const shadow_job& job, cudaStream_t stream) {
  const std::optional<kernel_file> file = current.part<loaded_shadow_kernel>().file();
  const std::size_t blocks =
      std::min((job.end - job.begin) / (shadow_job::step * shadow_job::block_size) + 1, most_blocks);
  return file && succeeded(file->calls.start_shadow_kernel(&job, static_cast<unsigned>(blocks), stream));
}

}  // namespace cuguard::detail
