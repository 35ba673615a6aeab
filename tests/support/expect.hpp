// Assertions about reports.
#pragma once

#include <gtest/gtest.h>
#include <cuguard/cuguard.hpp>

#include <string>
#include <vector>

namespace support {

/// The error that `body` throws. If it throws none, the test fails.
template <class Body>
cuguard::error caught(Body body) {
  try {
    body();
  } catch (const cuguard::error& e) {
    return e;
  }
  throw std::logic_error("no cuguard::error was thrown");
}

inline cuguard::error caught_by_waiting() {
  return caught([] { cuguard::synchronize(); });
}

/// The warnings that `body` causes.
template <class Body>
std::vector<cuguard::error> warnings_of(Body body) {
  std::vector<cuguard::error> warnings;
  struct restore {
    std::function<void(const cuguard::error&)> previous;
    ~restore() { cuguard::set_warning_handler(previous); }
  } scope{cuguard::set_warning_handler([&](const cuguard::error& w) { warnings.push_back(w); })};
  body();
  return warnings;
}

/// `name.cu:12`, for a line of the calling file.
inline std::string place(int line, const std::string& file = __builtin_FILE()) {
  return file.substr(file.rfind('/') + 1) + ":" + std::to_string(line);
}

/// The start of a report's labelled line, such as `launched   name.cu:12`.
inline std::string entry(std::string label, int line, const char* file = __builtin_FILE()) {
  label.resize(11, ' ');
  return "\n  " + label + place(line, file);
}

inline testing::AssertionResult says(const std::exception& e, const std::vector<std::string>& phrases) {
  for (const std::string& phrase : phrases) {
    if (std::string(e.what()).find(phrase) != std::string::npos) continue;
    return testing::AssertionFailure() << "no \"" << phrase << "\" in:\n" << e.what();
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult reports(const cuguard::error& e, cuguard::errc kind,
                                        const std::vector<std::string>& phrases) {
  if (e.kind() != kind) return testing::AssertionFailure() << "another kind:\n" << e.what();
  return says(e, phrases);
}

}  // namespace support

/// Expects an error of that kind, whose report has each of the phrases.
#define EXPECT_REPORT(error, kind, ...) \
  EXPECT_TRUE(support::reports(error, cuguard::errc::kind, {__VA_ARGS__}))

/// Expects that the statement, written on one line, throws such an error, and that it names this line.
#define EXPECT_REFUSED(statement, kind, ...) \
  EXPECT_REPORT(support::caught([&] { statement; }), kind, support::entry("at", __LINE__), __VA_ARGS__)
