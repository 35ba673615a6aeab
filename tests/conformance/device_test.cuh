// Tests whose body is one thread of a kernel.
#pragma once

#include <cstring>

#include "support.cuh"

#define DEVICE_TEST(suite, name)                                    \
  __global__ void suite##_##name(conformance::verdicts* log);       \
  TEST(suite, name) { conformance::run(suite##_##name, __FILE__); } \
  __global__ void suite##_##name(conformance::verdicts* log)

/// Expects the same type and bits, or two NaNs.
#define SAME(actual, expected) log->same(__LINE__, actual, expected)
/// Expects a relative error of at most `tolerance`.
#define CLOSE(actual, expected, tolerance) log->close(__LINE__, actual, expected, tolerance)

namespace conformance {

static __device__ volatile unsigned char unknown_zero;

/// `value`, in a way that the compiler cannot fold.
template <class T>
__device__ T in(T value) {
  unsigned char bytes[sizeof(T)];
  memcpy(bytes, &value, sizeof(T));
  for (unsigned char& byte : bytes) byte ^= unknown_zero;
  memcpy(&value, bytes, sizeof(T));
  return value;
}

struct verdict {
  int line;
  bool passed;
  double actual;
};

struct verdicts {
  static constexpr int capacity = 64;
  int count;
  verdict all[capacity];

  template <class T>
  __device__ void same(int line, T actual, T expected) {
    const auto x = static_cast<double>(actual);
    const auto y = static_cast<double>(expected);
    add({line, isnan(y) ? isnan(x) != 0 : actual == expected && copysign(1.0, x) == copysign(1.0, y), x});
  }

  __device__ void close(int line, double actual, double expected, double tolerance) {
    add({line, fabs(actual - expected) <= tolerance * fabs(expected), actual});
  }

  __device__ void add(verdict next) {
    if (count < capacity) all[count] = next;
    ++count;
  }
};

inline void run(void (*kernel)(verdicts*), const char* file) {
  const device_array<verdicts> log(1);
  kernel<<<1, 1>>>(log.data());
  const verdicts result = log.read()[0];
  ASSERT_TRUE(result.count > 0 && result.count <= verdicts::capacity) << result.count << " checks";
  for (int i = 0; i < result.count; ++i) {
    if (!result.all[i].passed) ADD_FAILURE_AT(file, result.all[i].line) << "got " << result.all[i].actual;
  }
}

}  // namespace conformance
