#include "checks/findings.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

namespace cuguard::detail::emulator {
namespace {

using finding_key = std::tuple<std::string, int, mistake, std::size_t>;

// A fault that lists more lines than the last time is news.
finding_key key_of(const finding& found) {
  return {found.file, found.line_number, found.kind, found.is_fault ? found.lines.size() : 0};
}

struct finding_list {
  std::mutex lock;
  std::vector<finding> kept;
  std::set<finding_key> printed;

  static finding_list& instance() {
    static auto& only = *new finding_list;
    return only;
  }
};

std::atomic<bool> keeps{false};
std::atomic<bool> has_kept{false};
std::atomic<bool> printed_failure{false};

bool warnings_are(std::string_view policy) {
  const char* const value = std::getenv("CUGUARD_WARNINGS");
  return value && value == policy;
}

void print(const finding& found) {
  if (!found.is_fault && warnings_are("off")) return;
  const bool fails = found.is_fault || warnings_are("error");
  if (fails) printed_failure = true;
  std::string text = (fails ? "cuguard: " : "cuguard: warning: ") + found.headline;
  const auto append = [&](std::string label, const std::string& rest) {
    label.resize(11, ' ');
    text += "\n  " + label + rest;
  };
  for (const auto& [label, rest] : found.lines) append(label, rest);
  if (!found.hint.empty()) append("hint", found.hint);
  std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace

void deliver(finding found, const source_line& at) {
  found.file = at.file;
  found.line_number = at.number;
  finding_list& list = finding_list::instance();
  const std::lock_guard lock(list.lock);
  if (!keeps) {
    if (list.printed.insert(key_of(found)).second) print(found);
    return;
  }
  const auto repeats = [&](const finding& other) { return key_of(other) == key_of(found); };
  if (std::none_of(list.kept.begin(), list.kept.end(), repeats)) list.kept.push_back(std::move(found));
  has_kept = true;
}

void keep_findings() noexcept { keeps = true; }
bool are_findings_kept() noexcept { return keeps; }
bool has_kept_findings() noexcept { return has_kept; }
bool has_printed_failure() noexcept { return printed_failure; }

std::vector<finding> take_kept_findings() {
  finding_list& list = finding_list::instance();
  const std::lock_guard lock(list.lock);
  has_kept = false;
  return std::exchange(list.kept, {});
}

void forget_findings() noexcept {
  if (has_kept.exchange(false)) new (&finding_list::instance()) finding_list;
  printed_failure = false;
}

}  // namespace cuguard::detail::emulator
