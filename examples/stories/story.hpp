// Lets a story check that cuguard said the right thing.
#pragma once

#include <cuguard/error.hpp>

#include <cstdio>
#include <initializer_list>
#include <string>

/// Prints the report. Returns whether it is of this kind and has all these phrases.
inline bool says(const cuguard::error& e, cuguard::errc kind, std::initializer_list<std::string> phrases) {
  const std::string report = e.what();
  std::puts(report.c_str());
  for (const std::string& phrase : phrases) {
    if (report.find(phrase) == std::string::npos) {
      std::printf("The report lacks \"%s\".\n", phrase.c_str());
      return false;
    }
  }
  return e.kind() == kind;
}

/// A line of a story, as a report writes it.
inline std::string line(int number) { return ".cu:" + std::to_string(number); }
