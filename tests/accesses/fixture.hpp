// What the tests of kernels share.
//
// A warning comes once for each line. So a test runs the right program first, and no two tests expect a
// warning from the same line.
#pragma once

#include "accesses/marks.hpp"
#include "support/expect.hpp"

namespace accesses {

class watched : public testing::Test {
  void SetUp() override {
    if (!CUGUARD_WATCHED) GTEST_SKIP() << "this build does not check the accesses of kernels";
  }
};

enum class contents { zeros, unwritten };

/// Memory from `cudaMalloc`, which converts to a raw pointer.
template <class T>
class raw {
 public:
  explicit raw(std::size_t count, contents initial = contents::zeros) {
    cuguard::throw_on_error(cudaMalloc(&data_, count * sizeof(T)));
    if (initial == contents::zeros) cuguard::throw_on_error(cudaMemset(data_, 0, count * sizeof(T)));
    cuguard::throw_on_error(cudaDeviceSynchronize());
  }
  raw(const raw&) = delete;
  raw& operator=(const raw&) = delete;
  ~raw() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* get() const { return data_; }
  T load(std::size_t index = 0) const {
    T value{};
    cuguard::throw_on_error(cudaMemcpy(&value, data_ + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }

 private:
  T* data_ = nullptr;
};

inline std::vector<cuguard::error> warnings_by_waiting() {
  return support::warnings_of([] { cuguard::synchronize(); });
}

inline std::string text_of(const std::vector<cuguard::error>& warnings) {
  std::string text = std::to_string(warnings.size()) + " warnings";
  for (const cuguard::error& each : warnings) text += std::string("\n") + each.what();
  return text;
}

/// Waits, and expects no warning. A fault is thrown.
inline testing::AssertionResult nothing_is_found() {
  const auto warnings = warnings_by_waiting();
  return warnings.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << text_of(warnings);
}

/// Waits, and returns the warning. With none or several, the test fails.
inline cuguard::error only_warning() {
  const auto warnings = warnings_by_waiting();
  if (warnings.size() != 1) throw std::logic_error(text_of(warnings));
  return warnings.front();
}

inline cuguard::error fault() { return support::caught_by_waiting(); }

}  // namespace accesses
