#pragma once

#define DYNAMIC_SHARED(type, name) extern __shared__ type name[]
#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1, sizeof(int)>>>(__VA_ARGS__)

static __global__ void answer(int* out) {
  DYNAMIC_SHARED(int, staged);
  staged[0] = 1;
  *out = staged[0];
}

inline void ask(int* out) { LAUNCH_ONE(answer, out); }
