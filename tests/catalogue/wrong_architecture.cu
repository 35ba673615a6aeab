// Succeeds if a launch fails with an error of kind `cuda` whose report has the text given as the argument.
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <cstring>

__global__ void set(cuguard::device_span<int> out) { out[0] = 1; }

int main(int, char** argv) {
  try {
    cuguard::device_buffer<int> out(1);
    cuguard::launch(set, {1, 1}, out);
  } catch (const cuguard::error& e) {
    std::puts(e.what());
    return e.kind() == cuguard::errc::cuda && !e.context_lost() && std::strstr(e.what(), argv[1]) ? 0 : 1;
  }
  return 1;
}
