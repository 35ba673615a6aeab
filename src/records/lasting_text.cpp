#include "records/lasting_text.hpp"

#include "cuda/forever.hpp"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>

namespace cuguard::detail {
namespace {

std::atomic<unsigned> unloaded{0};

struct text_table {
  std::mutex mutex;
  std::set<std::string, std::less<>> texts;
};

struct recent_text {
  const char* literal;
  const char* copy;
  unsigned unloadings;
};

}  // namespace

const char* lasting_copy(std::string_view text) {
  auto& table = forever<text_table>();
  const std::lock_guard lock(table.mutex);
  const auto found = table.texts.find(text);
  return (found != table.texts.end() ? found : table.texts.emplace(text).first)->c_str();
}

const char* lasting(const char* literal) noexcept try {
  if (literal == nullptr) return nullptr;
  thread_local recent_text recent[31];  // Every launch and allocation comes here.
  recent_text& entry = recent[reinterpret_cast<std::uintptr_t>(literal) % std::size(recent)];
  if (entry.literal != literal || entry.unloadings != unloadings())
    entry = {literal, lasting_copy(literal), unloadings()};
  return entry.copy;
} catch (const std::bad_alloc&) {
  return "";
}

void count_unloading() noexcept { ++unloaded; }

unsigned unloadings() noexcept { return unloaded.load(std::memory_order_relaxed); }

}  // namespace cuguard::detail
