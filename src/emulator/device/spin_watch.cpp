#include "device/spin_watch.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>

#include "device/digest.hpp"
#include "device/settings.hpp"

namespace cuguard::detail::emulator {
namespace {

using namespace std::chrono_literals;
using seconds = std::chrono::duration<double>;

// Most spins are over before the first look. After it, a spin is mapped sooner the more often it is seen, so
// looks come as often as they can without slowing a long loop much.
constexpr auto time_before_first_look = 50ms;
constexpr int work_per_look = 8;
constexpr std::size_t max_states = 256 * 1024;
constexpr int limits_before_suspicion = 4;

// Reads through the operating system, which minds neither the protection of device memory nor the padding and
// red zones that would make valgrind and the sanitizers complain.
class memory_reader {
 public:
  memory_reader() = default;
  memory_reader(const memory_reader&) = delete;
  memory_reader& operator=(const memory_reader&) = delete;
  ~memory_reader() {
    if (file_ >= 0) close(file_);
  }

  bool has_failed() const noexcept { return has_failed_; }

  void add_to(digest& total, const void* address, std::size_t bytes) {
    constexpr std::size_t word_bytes = sizeof(std::uint64_t);
    for (std::size_t done = 0; done < bytes && !has_failed_;) {
      const std::size_t part = std::min(bytes - done, buffer_.size() * word_bytes);
      const std::size_t words = (part + word_bytes - 1) / word_bytes;
      const auto position = static_cast<off_t>(reinterpret_cast<std::uintptr_t>(address) + done);
      buffer_[words - 1] = 0;
      has_failed_ = pread(file_, buffer_.data(), part, position) != static_cast<ssize_t>(part);
      for (std::size_t i = 0; i < words; ++i) total.add(buffer_[i]);
      done += part;
    }
  }

 private:
  int file_ = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  bool has_failed_ = false;
  std::vector<std::uint64_t> buffer_ = std::vector<std::uint64_t>(8 * 1024);
};

// `__device__` variables are ordinary globals of the module that holds the kernel.
std::vector<memory_range> globals_beside(const void* kernel) {
  struct search {
    std::uintptr_t code;
    std::vector<memory_range> writable;
  } wanted{reinterpret_cast<std::uintptr_t>(kernel), {}};
  const auto visit = [](dl_phdr_info* module, std::size_t, void* context) -> int {
    auto& [code, writable] = *static_cast<search*>(context);
    writable.clear();
    bool holds_code = false;
    for (std::size_t i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD) continue;
      const std::uintptr_t start = module->dlpi_addr + segment.p_vaddr;
      holds_code |= code - start < segment.p_memsz;
      if ((segment.p_flags & PF_W) != 0)
        writable.push_back({reinterpret_cast<void*>(start), segment.p_memsz});
    }
    return holds_code;
  };
  dl_iterate_phdr(visit, &wanted);
  return wanted.writable;
}

std::uint64_t state_of(const worker& thread, memory_reader& reader) {
  digest state;
  state.add(reinterpret_cast<std::uintptr_t>(&thread));
  state.add(rank_in_block(thread.thread));
  thread.stack.for_each_saved_range(
      [&](const void* address, std::size_t bytes) { reader.add_to(state, address, bytes); });
  return state.value();
}

std::uint64_t state_of_memory(const std::vector<const block*>& resident, const allocation_lister& allocations,
                              memory_reader& reader) {
  // The linker may have put these among the module's globals. A block sets them again when it resumes.
  threadIdx = {};
  blockIdx = {};
  this_block = {};

  digest state;
  const auto add = [&](const void* address, std::size_t bytes) { reader.add_to(state, address, bytes); };
  for (const auto& [address, bytes] : allocations()) add(address, bytes);
  for (const auto& [address, bytes] : globals_beside(resident.front()->call().kernel())) add(address, bytes);
  for (const block* each : resident) each->shared_memory().for_each_saved_range(add);
  return state.value();
}

}  // namespace

void spin_watch::note_turn(clock::time_point start) {
  if (!evidence_) evidence_ = evidence{start, time_before_first_look};
  // The time that the host and other streams take between turns is not spent spinning.
  const clock::duration pause = std::min<clock::duration>(start - evidence_->last_turn, 1ms);
  evidence_->last_turn = clock::now();
  evidence_->since_look += pause + (evidence_->last_turn - start);
  ++evidence_->turns;
}

bool spin_watch::is_due(std::size_t resident_blocks) const noexcept {
  return evidence_ && evidence_->since_look >= evidence_->look_interval &&
         evidence_->turns % resident_blocks == 0;
}

spin_verdict spin_watch::look(const std::vector<const block*>& resident,
                              const allocation_lister& allocations) {
  if (!evidence_) return spin_verdict::none;
  evidence_->quiet += evidence_->since_look;
  evidence_->without_news += std::exchange(evidence_->since_look, {});
  if (spin_limit() == 0s) return spin_verdict::none;
  if (is_stuck(resident, allocations)) return spin_verdict::stuck;
  return is_suspect(resident, allocations) ? spin_verdict::suspect : spin_verdict::none;
}

bool spin_watch::is_suspect(const std::vector<const block*>& resident, const allocation_lister& allocations) {
  if (!evidence_ || was_suspect_) return false;
  evidence& seen = *evidence_;
  if (seen.quiet < spin_limit() * limits_before_suspicion) return false;
  seen.quiet = {};
  memory_reader reader;
  const std::uint64_t memory = state_of_memory(resident, allocations, reader);
  was_suspect_ = std::exchange(seen.quiet_memory, memory) == memory && !reader.has_failed();
  return was_suspect_;
}

bool spin_watch::is_stuck(const std::vector<const block*>& resident, const allocation_lister& allocations) {
  if (!evidence_) return false;
  const seconds limit = spin_limit();
  evidence& seen = *evidence_;
  const clock::time_point start = clock::now();
  memory_reader reader;
  if (seen.states.size() > max_states) seen.states.clear();
  bool has_news = false;
  for (const block* each : resident) {
    each->for_each_thread(
        [&](const worker& thread) { has_news |= seen.states.insert(state_of(thread, reader)).second; });
  }
  seen.look_interval = work_per_look * (clock::now() - start);

  // Memory may be large, so it is read just twice: when the threads first look stuck, and for the verdict.
  if (!has_news && !reader.has_failed()) {
    if (seen.without_news < (seen.memory ? limit : limit / 4)) return false;
    const std::uint64_t memory = state_of_memory(resident, allocations, reader);
    if (!seen.memory && !reader.has_failed()) {
      seen.memory = memory;
      seen.without_news = std::chrono::duration_cast<clock::duration>(limit / 4);
      return false;
    }
    if (seen.memory == memory && !reader.has_failed()) return true;
  }
  seen.without_news = {};
  seen.memory.reset();
  return false;
}

}  // namespace cuguard::detail::emulator
