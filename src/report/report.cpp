#include "report/report.hpp"

#include "report/text.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>

namespace cuguard::detail {
namespace {

std::atomic<bool> context_lost{false};

/// The same words as the enumerator's.
std::string title(errc kind) {
  if (kind == errc::cuda) return "CUDA error";
  std::string words = to_string(kind);
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

error render(const report& finding, const char* prefix, site at) {
  std::string text = prefix + finding.headline;
  const auto append = [&](std::string label, const std::string& rest) {
    if (rest.empty()) return;
    label.resize(11, ' ');
    text += "\n  " + label + rest;
  };
  if (!finding.deferred) append("at", place(at));
  for (const report::line& line : finding.lines) append(line.label, line.text);
  if (finding.deferred && !finding.names_its_line) append("detected", place(at));
  append("hint", finding.advice);
  error_info info = finding.info;
  info.context_lost |= is_context_lost();
  return {info, text.c_str()};
}

}  // namespace

report::report(errc kind, const std::string& summary) : headline(cat(title(kind), ": ", summary)) {
  info.kind = kind;
}

report& report::add(const char* label, std::string text) {
  if (!text.empty()) lines.push_back({label, std::move(text)});
  return *this;
}

report& report::hint(std::string text) {
  advice = std::move(text);
  return *this;
}

error to_error(const report& finding, site thrown_at) { return render(finding, "cuguard: ", thrown_at); }

error to_warning(const report& finding, site at) { return render(finding, "cuguard: warning: ", at); }

void raise(const report& finding, site at) { throw to_error(finding, at); }

void print(const error& e) { std::fprintf(stderr, "%s\n", e.what()); }

void print(const report& finding) { print(to_error(finding, {})); }

void print_without_memory(cudaError_t status, const char* call) noexcept {
  std::fprintf(stderr, "cuguard: CUDA error: %s failed with %s\n", call, cudaGetErrorName(status));
}

void mark_context_lost() noexcept { context_lost = true; }

bool is_context_lost() noexcept { return context_lost; }

}  // namespace cuguard::detail

std::string cuguard::to_string(errc kind) {
  switch (kind) {
    case errc::out_of_bounds: return "out_of_bounds";
    case errc::unallocated: return "unallocated";
    case errc::stale_view: return "stale_view";
    case errc::wrong_memory_space: return "wrong_memory_space";
    case errc::wrong_device: return "wrong_device";
    case errc::misaligned: return "misaligned";
    case errc::size_mismatch: return "size_mismatch";
    case errc::size_overflow: return "size_overflow";
    case errc::overlap: return "overlap";
    case errc::uninitialized: return "uninitialized";
    case errc::unordered: return "unordered";
    case errc::bad_launch: return "bad_launch";
    case errc::cuda: return "cuda";
    case errc::data_race: return "data_race";
  }
  return detail::cat("errc(", static_cast<int>(kind), ')');
}
