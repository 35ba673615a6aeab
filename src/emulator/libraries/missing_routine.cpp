#include <cuguard/emulator/missing_routine.hpp>
#include <cuguard/emulator/thread.hpp>

#include "device/fatal.hpp"
#include "runtime/machine.hpp"
#include "symbols/source_lines.hpp"

namespace cuguard::detail::emulator {
namespace {

// The toolkit's macros add a version, or a mark for per-thread streams, to the name that the user wrote.
std::string as_written(const std::string& symbol) {
  std::string name = symbol;
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_v2", "_v3"}) {
    if (const std::size_t at = name.find(suffix); at != std::string::npos) name.erase(at, suffix.size());
  }
  return name;
}

}  // namespace

void stop_at_missing_routine(const char* family, const char* routine) noexcept {
  std::fflush(nullptr);
  std::unique_lock lock(machine::instance().lock, std::defer_lock);
  // A kernel runs under the lock already.
  if (!in_kernel()) lock.lock();
  fatal(as_written(routine) + " (" + family + ") is not supported\n  at         " +
        host_place::of_caller().lines().text() + "\n  hint       " +
        (in_kernel() ? "keep" : "link a definition of your own, or keep") +
        " the call behind #ifndef CUGUARD_EMULATOR");
}

}  // namespace cuguard::detail::emulator
