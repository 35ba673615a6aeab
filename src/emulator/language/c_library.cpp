// What emulated .cu files call in place of `printf`, `__assert_fail` and `clock`.
#undef NDEBUG  // for the declaration of __assert_fail

#include <cassert>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <cuguard/emulator/synchronization.hpp>
#include <cuguard/emulator/trap.hpp>

namespace cuguard::detail::emulator {
namespace {

int count_arguments(const char* format) noexcept {
  int count = 0;
  while ((format = std::strchr(format, '%')) != nullptr) {
    const char* conversion = format + 1 + std::strspn(format + 1, "#0123456789 +-.*hlLjzt");
    if (*conversion == '\0') break;
    for (; format != conversion; ++format) count += *format == '*';
    count += *format++ != '%';
  }
  return count;
}

}  // namespace

long long device_cycles() noexcept {
  // The rate that cudaDevAttrClockRate gives.
  using cycles = std::chrono::duration<long long, std::ratio<1, 1'980'000'000>>;
  static const auto start = std::chrono::steady_clock::now();
  // Volatile, so that a thread that waits for the clock has something new on its stack at each turn, and is
  // not taken for stuck.
  const volatile long long now =
      std::chrono::duration_cast<cycles>(std::chrono::steady_clock::now() - start).count();
  note_spin();
  return now;
}

// In a kernel the result is the number of arguments, not of characters.
extern "C" int cuguard_emulated_printf(const char* format, ...) {
  if (in_kernel() && format == nullptr) return -1;
  va_list arguments;
  va_start(arguments, format);
  const int characters = std::vprintf(format, arguments);
  va_end(arguments);
  return in_kernel() ? count_arguments(format) : characters;
}

extern "C" [[noreturn]] void cuguard_emulated_assert_fail(const char* condition, const char* file,
                                                          unsigned line, const char* function) noexcept {
  if (!in_kernel()) __assert_fail(condition, file, line, function);
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
               line, function, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z,
               condition);
  abort_kernel(cudaErrorAssert);
}

extern "C" std::clock_t cuguard_emulated_clock() noexcept {
  return in_kernel() ? device_cycles() : std::clock();
}

}  // namespace cuguard::detail::emulator
