#include "warnings.hpp"

#include "runtime.hpp"

#include <cstdlib>
#include <mutex>
#include <set>
#include <tuple>

namespace cuguard {
namespace detail {
namespace {

enum class policy { pass_on, raise, drop };

struct warning_state {
  std::mutex mutex;
  std::function<void(const error&)> handler;
  std::set<std::tuple<std::string, int, errc>> given;
};

policy current_policy() {
  const char* const setting = std::getenv("CUGUARD_WARNINGS");
  const std::string_view value = setting != nullptr ? setting : "";
  if (value == "error") return policy::raise;
  if (value == "off") return policy::drop;
  if (!value.empty() && value != "on") {
    static std::once_flag once;
    std::call_once(once,
                   [&] { print(report_bad_setting("CUGUARD_WARNINGS", value, "on, off or error", "on")); });
  }
  return policy::pass_on;
}

}  // namespace

void validate_warning_policy() { current_policy(); }

void warn(const report& finding, site at) {
  const policy chosen = current_policy();
  if (chosen == policy::drop) return;
  if (chosen == policy::raise) raise(finding, at);

  auto& state = forever<warning_state>();
  std::unique_lock lock(state.mutex);
  if (!state.given.emplace(at.file != nullptr ? at.file : "", at.line, finding.facts.kind).second) return;
  const auto handler = state.handler;
  lock.unlock();

  const error warning = to_warning(finding, at);
  if (handler) {
    handler(warning);
  } else {
    print(warning);
  }
}

}  // namespace detail

std::function<void(const error&)> set_warning_handler(std::function<void(const error&)> handler) {
  auto& state = detail::forever<detail::warning_state>();
  const std::lock_guard lock(state.mutex);
  return std::exchange(state.handler, std::move(handler));
}

}  // namespace cuguard
