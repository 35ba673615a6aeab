// cuRAND's device functions. The expected numbers are what the generators of the cuRAND library give on the
// host for the seed 1234, at the places that belong to subsequences 0 and 3.
#if __has_include(<curand_kernel.h>)
#include <curand_kernel.h>
#endif

#include "device_test.cuh"

#ifdef CURAND_KERNEL_H_
namespace {

using conformance::in;

template <class State>
__device__ State started(unsigned long long subsequence, unsigned long long offset = 0) {
  State state;
  curand_init(in(1234ULL), subsequence, offset, &state);
  return state;
}

struct known_numbers {
  unsigned first_of_0;
  unsigned first_of_3;
  unsigned second_of_0;
  float uniform_of_3;
  float normals_of_0[2];
};

template <class State>
__device__ void expect_numbers(conformance::verdicts* log, const known_numbers& known) {
  State state = started<State>(0);
  SAME(curand(&state), known.first_of_0);
  SAME(curand(&state), known.second_of_0);
  state = started<State>(0, 1);
  SAME(curand(&state), known.second_of_0);
  state = started<State>(3);
  SAME(curand(&state), known.first_of_3);
  state = started<State>(3);
  SAME(curand_uniform(&state), known.uniform_of_3);
  state = started<State>(0);
  CLOSE(curand_normal(&state), known.normals_of_0[0], 1e-4);
  CLOSE(curand_normal(&state), known.normals_of_0[1], 1e-4);

  State stepped = started<State>(3);
  State skipped = stepped;
  for (int i = 0; i < 1001; ++i) curand(&stepped);
  skipahead(1001ULL, &skipped);
  SAME(curand(&skipped), curand(&stepped));
}

DEVICE_TEST(Random, Xorwow) {
  expect_numbers<curandStateXORWOW_t>(
      log, {624778773, 1266286439, 1867875844, 0.294830292F, {0.780973554F, -1.80157816F}});
}

DEVICE_TEST(Random, Mrg32k3a) {
  expect_numbers<curandStateMRG32k3a_t>(
      log, {3379073520, 4237272334, 2521876100, 0.986566842F, {-0.360653788F, -0.591281295F}});
}

DEVICE_TEST(Random, Philox) {
  expect_numbers<curandStatePhilox4_32_10_t>(
      log, {546353992, 2835017892, 3665621163, 0.660079062F, {-1.61649048F, 1.22915542F}});
}

// With these directions, the sequence starts 0, 1/2, 3/4.
DEVICE_TEST(Random, AQuasirandomNormalIsTheQuantileOfItsUniform) {
  curandDirectionVectors32_t directions;
  for (int i = 0; i < 32; ++i) directions[i] = 0x80000000U >> i;
  curandStateSobol32_t state;
  curand_init(directions, in(2U), &state);
  CLOSE(curand_normal(&state), 0.67448975, 1e-4);
}

}  // namespace
#else
TEST(Random, DeviceFunctions) { GTEST_SKIP() << "cuRAND's headers are not installed"; }
#endif
