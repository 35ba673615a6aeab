#include "records/launch_log.hpp"

#include "cuda/forever.hpp"
#include "records/lasting_text.hpp"
#include "records/source_files.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <tuple>
#include <unordered_map>

namespace cuguard::detail {
namespace {

// Several times what a driver queues before it blocks the caller.
constexpr std::size_t most_unsettled = 8192;
// Release needs only suspects for a crash, and a short log stays in the cache.
constexpr std::size_t most_unsettled_in_release = 128;
constexpr std::size_t most_captured = 65536;

// A graph may be replayed at any time, so its launches are kept for good under numbers of their own.
constexpr std::uint32_t captured_bit = 1U << 31;

std::atomic<std::uint32_t> last_number{0};
std::atomic<std::uint64_t> submissions{0};

struct launch_log {
  using identity = std::tuple<const std::string*, const char*, int, int, unsigned, unsigned, unsigned,
                              unsigned, unsigned, unsigned, std::size_t>;

  std::mutex mutex;
  std::set<std::string> names;
  std::unordered_map<const void*, const std::string*> name_at;
  unsigned unloadings_seen = 0;
  std::deque<launch_info> unsettled;
  std::vector<launch_info> captured;
  std::map<identity, std::uint32_t> captured_numbers;

  std::uint32_t add_captured(const launch_info& l) {
    const identity key(l.kernel, l.at.file, l.at.line, l.device, l.grid.x, l.grid.y, l.grid.z, l.block.x,
                       l.block.y, l.block.z, l.shared_bytes);
    if (const auto found = captured_numbers.find(key); found != captured_numbers.end()) return found->second;
    const auto number = captured_bit | static_cast<std::uint32_t>(captured.size());
    if (captured.size() < most_captured) {
      captured.emplace_back(l).number = number;
      captured_numbers.emplace(key, number);
    }
    return number;
  }

  launch_info& add(const launch_info& launch) {
    const std::uint32_t number = last_launch_number() % (captured_bit - 1) + 1;
    last_number.store(number, std::memory_order_relaxed);
    if (unsettled.size() >= (checks_are_on() ? most_unsettled : most_unsettled_in_release))
      unsettled.pop_front();
    unsettled.emplace_back(launch).number = number;
    return unsettled.back();
  }

  static std::uint64_t count_submission() {
    const std::uint64_t turn = submitted_launches() + 1;
    submissions.store(turn, std::memory_order_release);
    return turn;
  }

  launch_info* find(std::uint32_t number) {
    const auto found = std::find_if(unsettled.rbegin(), unsettled.rend(),
                                    [&](const launch_info& l) { return l.number == number; });
    return found != unsettled.rend() ? &*found : nullptr;
  }

  /// Looks from the newest back, and gives up after a long run of others: a stream that is only ever waited
  /// for by raw calls keeps the log full, and must not slow the waits for the rest.
  template <class Predicate>
  void erase_if(Predicate done) {
    constexpr int patience = 256;
    const std::lock_guard lock(mutex);
    auto first = unsettled.end();
    for (int others = 0; first != unsettled.begin() && others < patience;)
      others = done(*--first) ? 0 : others + 1;
    unsettled.erase(std::remove_if(first, unsettled.end(), done), unsettled.end());
  }
};

/// With relocatable device code, a static kernel is named `__nv_static_<length>_<file>_<name>`.
std::string without_file_prefix(const std::string& name) {
  constexpr std::string_view prefix = "__nv_static_";
  if (name.compare(0, prefix.size(), prefix) != 0) return name;
  std::size_t digits = 0;
  const std::size_t length = std::stoul(name.substr(prefix.size()), &digits);
  return name.substr(std::min(prefix.size() + digits + length + 2, name.size()));
}

/// Null if the runtime cannot say.
const std::string* look_up_name(const kernel_ref& kernel) {
  auto& log = forever<launch_log>();
  {
    const std::lock_guard lock(log.mutex);
    // Another library's kernel may now have the address of one that was unloaded.
    if (std::exchange(log.unloadings_seen, unloadings()) != unloadings()) log.name_at.clear();
    if (const auto found = log.name_at.find(kernel.address); found != log.name_at.end()) return found->second;
  }
  const char* name = nullptr;
  if (const cudaError_t status = kernel.runtime.get_name(&name, kernel.address); status != cudaSuccess) {
    // The driver leaves no error of its own there, and the user's must stay.
    if (status != cudaErrorNotSupported) kernel.runtime.clear_error();
    return nullptr;
  }
  const std::lock_guard lock(log.mutex);
  return log.name_at[kernel.address] = &*log.names.insert(without_file_prefix(name)).first;
}

struct recent_name {
  const void* kernel;
  const std::string* name;
  unsigned unloadings;
};

}  // namespace

const std::string& kernel_name(const kernel_ref& kernel) {
  thread_local recent_name recent[31];  // Spares most launches the lock.
  recent_name& entry = recent[address_of(kernel.address) % std::size(recent)];
  if (entry.kernel != kernel.address || entry.name == nullptr || entry.unloadings != unloadings())
    entry = {kernel.address, look_up_name(kernel), unloadings()};
  return entry.name != nullptr ? *entry.name : forever<std::string>();
}

std::uint32_t log_launch(const launch_info& launch) {
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  return launch.captured ? log.add_captured(launch) : log.add(launch).number;
}

void log_submitted(const launch_info& launch) {
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  log.add(launch).submission = launch_log::count_submission();
}

void mark_submitted(std::uint32_t number) {
  if ((number & captured_bit) != 0) return;
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  const std::uint64_t turn = launch_log::count_submission();
  if (launch_info* const launch = log.find(number)) launch->submission = turn;
}

std::uint64_t submitted_launches() noexcept { return submissions.load(std::memory_order_acquire); }

void forget_launch(std::uint32_t number) {
  forever<launch_log>().erase_if([&](const launch_info& l) { return l.number == number; });
}

std::uint32_t last_launch_number() noexcept { return last_number.load(std::memory_order_relaxed); }

void settle_launches(std::uint64_t last, int device, cudaStream_t stream) {
  // Repeating a wait with no launch in between settles nothing new.
  thread_local std::tuple<std::uint64_t, int, cudaStream_t> previous;
  if (std::exchange(previous, {last, device, stream}) == std::tuple(last, device, stream)) return;

  const std::thread::id self = std::this_thread::get_id();
  forever<launch_log>().erase_if([&](const launch_info& l) {
    const bool same_stream = l.stream == stream && (stream != cudaStreamPerThread || l.thread == self);
    return l.device == device && (stream == nullptr || same_stream) && l.submission <= last;
  });
}

std::optional<launch_info> find_open_launch(std::uint32_t number) {
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  if ((number & captured_bit) != 0) {
    const std::size_t index = number & ~captured_bit;
    return index < log.captured.size() ? std::optional(log.captured[index]) : std::nullopt;
  }
  const launch_info* const found = log.find(number);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::vector<launch_info> unsettled_launches() {
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  return {log.unsettled.begin(), log.unsettled.end()};
}

std::vector<launch_info> captured_launches() {
  auto& log = forever<launch_log>();
  const std::lock_guard lock(log.mutex);
  return log.captured;
}

}  // namespace cuguard::detail
