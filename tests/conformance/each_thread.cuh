#pragma once

#include "support.cuh"

namespace conformance {

/// Runs one block, and expects of each thread what `expected` says for its rank.
template <class T, class Expected>
void expect_each_thread(void (*kernel)(T*), dim3 threads, Expected expected) {
  const device_array<T> out(threads.x * threads.y * threads.z);
  kernel<<<1, threads>>>(out.data());
  std::vector<T> wanted(out.size());
  for (unsigned rank = 0; rank < wanted.size(); ++rank) wanted[rank] = static_cast<T>(expected(rank));
  EXPECT_EQ(out.read(), wanted);
}

}  // namespace conformance
