#include <cuguard/error.hpp>

#include <cstdio>

int triple_32_twos(int threads);

int main() {
  if (triple_32_twos(32) != 6) return 1;
  try {
    triple_32_twos(33);
  } catch (const cuguard::error& failure) {
    std::puts(failure.kind() == cuguard::errc::out_of_bounds ? "out of bounds" : failure.what());
  }
}
