#include "report/warnings.hpp"

#include "cuda/forever.hpp"
#include "report/settings.hpp"

#include <mutex>
#include <set>
#include <tuple>

namespace cuguard::detail {
namespace {

struct warning_state {
  std::mutex mutex;
  std::function<void(const error&)> handler;
  std::set<std::tuple<std::string, int, errc>> given;
};

}  // namespace

void warn(const report& finding, site at) {
  using policy = settings::warning_policy;
  const policy chosen = settings::warnings();
  if (chosen == policy::drop) return;
  if (chosen == policy::raise) raise(finding, at);

  auto& state = forever<warning_state>();
  std::unique_lock lock(state.mutex);
  if (!state.given.emplace(at.file != nullptr ? at.file : "", at.line, finding.info.kind).second) return;
  const auto handler = state.handler;
  lock.unlock();

  const error warning = to_warning(finding, at);
  if (handler) {
    handler(warning);
  } else {
    print(warning);
  }
}

std::function<void(const error&)> exchange_warning_handler(std::function<void(const error&)> handler) {
  auto& state = forever<warning_state>();
  const std::lock_guard lock(state.mutex);
  return std::exchange(state.handler, std::move(handler));
}

}  // namespace cuguard::detail
