// The program's assertions, and the parts that `main` runs.
#pragma once

#include <cuguard/cuguard.hpp>

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

using ints = std::vector<int>;

template <class A, class B>
inline constexpr bool same = std::is_same_v<A, B>;

void check(bool holds, const char* what, const char* file, int line);

template <class Body>
std::optional<cuguard::error> error_of(Body body) {
  try {
    body();
  } catch (const cuguard::error& e) {
    return e;
  }
  return std::nullopt;
}

template <class Body>
bool throws(cuguard::errc kind, Body body) {
  const auto e = error_of(body);
  return e && e->kind() == kind;
}

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define THROWS(kind, ...) CHECK(throws(cuguard::errc::kind, [&] { (void)(__VA_ARGS__); }))

void check_host();
void check_kernels();
void check_interop();

/// Runs this program again for each check that needs its own environment, or ends its process.
void check_processes(const char* program);
/// What such a process does.
void run_process(const std::string& name);
