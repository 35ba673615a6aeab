#include <cstdio>

#include "check.hpp"

namespace {
int failures = 0;
}

void check(bool holds, const char* what, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: FAILED: %s\n", file, line, what);
  ++failures;
}

int main(int argc, char** argv) {
  cuguard::set_warning_handler([](const cuguard::error& w) { check(false, w.what(), "a warning", 0); });
  if (argc > 1) {
    run_process(argv[1]);
  } else {
    check_host();
    check_kernels();
    check_interop();
    cuguard::synchronize();
    check_processes(argv[0]);
  }
  return failures == 0 ? 0 : 100;
}
