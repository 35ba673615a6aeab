#include "device/settings.hpp"

#include <atomic>
#include <string>

#include "device/fatal.hpp"

namespace cuguard::detail::emulator {
namespace {

std::atomic<bool> has_watched_code{false};

bool read_checks_setting() {
  const char* const text = std::getenv("CUGUARD_EMULATOR_CHECKS");
  const std::string value = text ? text : "";
  if (value == "off" || value == "OFF" || value == "0") return false;
  if (!value.empty() && value != "on" && value != "ON" && value != "1")
    fatal("CUGUARD_EMULATOR_CHECKS is \"" + value + "\", but must be on or off");
  return true;
}

}  // namespace

bool checks_are_allowed() {
  static const bool allowed = read_checks_setting();
  return allowed;
}

void note_watched_code() noexcept { has_watched_code = true; }

bool checks_are_on() { return has_watched_code && checks_are_allowed(); }

}  // namespace cuguard::detail::emulator
