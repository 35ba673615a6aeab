#include "cuda/context_state.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

#include <cuguard/detail/findings.hpp>
#include <cuguard/stream.hpp>

#include <cstdlib>
#include <cstring>
#include <mutex>

namespace cuguard::detail {
namespace {

/// A wait throws one fault, and there may be several.
void wait_until_clean(std::vector<error>& faults, site at) {
  while (faults.empty() || !faults.back().context_lost()) {
    try {
      return synchronize(at);
    } catch (const error& e) {
      // A failure of the wait itself, such as that of a capture left open, would come for ever.
      if (e.kind() == errc::cuda && !faults.empty() && std::strcmp(faults.back().what(), e.what()) == 0)
        return;
      faults.push_back(e);
    }
  }
}

/// Keeps the warnings of its lifetime, from any thread.
class warning_recorder {
 public:
  warning_recorder()
      : previous_(set_warning_handler([this](const error& warning) {
          const std::lock_guard lock(mutex_);
          warnings_.push_back(warning);
        })) {}
  warning_recorder(const warning_recorder&) = delete;
  warning_recorder& operator=(const warning_recorder&) = delete;
  ~warning_recorder() { set_warning_handler(std::move(previous_)); }

  std::vector<error> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(warnings_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<error> warnings_;
  std::function<void(const error&)> previous_;
};

std::string reports_of(const std::vector<error>& findings) {
  std::string text;
  for (const error& finding : findings) text += cat('\n', finding.what());
  return text;
}

std::vector<error> findings_of(const std::function<void()>& statement, site at) {
  warning_recorder warnings;
  std::vector<error> findings;
  try {
    statement();
  } catch (const error& e) {
    findings.push_back(e);
  }
  if (findings.empty() || !findings.back().context_lost()) {
    for (const error& fault : collect_all_faults(at)) findings.push_back(fault);
  }
  for (const error& warning : warnings.take()) findings.push_back(warning);
  return findings;
}

}  // namespace

std::vector<error> collect_all_faults(site at) {
  std::vector<error> faults;
  if (!cuda_has_started()) return faults;
  wait_until_clean(faults, at);
  const context_state* const current = find_current_state();
  for (context_state* other = newest_state(); other != nullptr; other = other->older) {
    if (other == current || !other->alive()) continue;
    const context_scope scope = other->enter();
    wait_until_clean(faults, at);
  }
  return faults;
}

cudaError_t take_last_error() { return cuda_has_started() ? cudaGetLastError() : cudaSuccess; }

void throw_warnings_by_default() { setenv("CUGUARD_WARNINGS", "error", 0); }

std::optional<std::string> find_unmet_fault(errc kind, const std::function<void()>& statement, site at) {
  if (const std::vector<error> earlier = findings_of([] {}, at); !earlier.empty())
    return "the statement was not run, because earlier work had failed:" + reports_of(earlier);

  const std::vector<error> findings = findings_of(statement, at);
  if (findings.empty()) {
    const bool given_once = settings::warnings() == settings::warning_policy::pass_on;
    return cat(
        "expected ", to_string(kind), ", but nothing was reported",
        given_once ? ". A warning is given only once for each line, unless CUGUARD_WARNINGS=error" : "");
  }
  if (std::all_of(findings.begin(), findings.end(), [&](const error& e) { return e.kind() == kind; }))
    return std::nullopt;
  return cat("expected only ", to_string(kind), ", but got:", reports_of(findings));
}

}  // namespace cuguard::detail
