#include "report/settings.hpp"

#include "report/messages.hpp"

#include <charconv>
#include <cstdlib>
#include <mutex>

namespace cuguard::detail::settings {
namespace {

struct variable {
  const char* name;
  const char* allowed;
  const char* fallback;
  std::once_flag complaint{};

  std::string_view text() const {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
  }

  void complain() {
    std::call_once(complaint, [&] { print(report_bad_setting(name, text(), allowed, fallback)); });
  }

  std::size_t number(std::size_t most) {
    const std::string_view digits = text();
    std::size_t value = 0;
    const auto [stop, problem] = std::from_chars(digits.begin(), digits.end(), value);
    if (problem == std::errc() && stop == digits.end() && value <= most) return value;
    complain();
    return std::stoul(fallback);
  }
};

}  // namespace

warning_policy warnings() {
  static variable setting{"CUGUARD_WARNINGS", "on, off or error", "on"};
  const std::string_view value = setting.text();
  if (value == "error") return warning_policy::raise;
  if (value == "off") return warning_policy::drop;
  if (value != "on") setting.complain();
  return warning_policy::pass_on;
}

bool traps_on_fault() {
  static variable setting{"CUGUARD_ON_FAULT", "throw or trap", "throw"};
  if (setting.text() != "throw" && setting.text() != "trap") setting.complain();
  return setting.text() == "trap";
}

bool tracks() {
  static const bool on = [] {
    static variable setting{"CUGUARD_TRACKING", "on or off", "on"};
    if (setting.text() != "on" && setting.text() != "off") setting.complain();
    return setting.text() != "off";
  }();
  return on;
}

std::chrono::seconds hang_limit() {
  static variable setting{"CUGUARD_HANG_SECONDS", "a number from 0 to 86400", "10"};
  return std::chrono::seconds(setting.number(86400));
}

std::size_t copy_threads() {
  static variable setting{"CUGUARD_COPY_THREADS", "a number from 0 to 64", "8"};
  return setting.number(64);
}

bool launches_block() {
  static const bool blocking = variable{"CUDA_LAUNCH_BLOCKING", "", "0"}.text() == "1";
  return blocking;
}

}  // namespace cuguard::detail::settings
