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

double read_spin_seconds() {
  const char* const text = std::getenv("CUGUARD_EMULATOR_SPIN_SECONDS");
  if (!text || *text == '\0') return 4;
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != '\0' || !(value >= 0))
    fatal("CUGUARD_EMULATOR_SPIN_SECONDS is not a number of seconds: " + std::string(text));
  return value;
}

}  // namespace

bool checks_are_allowed() {
  static const bool allowed = read_checks_setting();
  return allowed;
}

void note_watched_code() noexcept { has_watched_code = true; }

bool checks_are_on() { return has_watched_code && checks_are_allowed(); }

std::chrono::duration<double> spin_limit() {
  static const std::chrono::duration<double> limit(read_spin_seconds());
  return limit;
}

}  // namespace cuguard::detail::emulator
