// The ports of the programs that need no Thrust.
#include "factorisation.cuh"
#include "histogram.cuh"
#include "passes.cuh"
#include "softmax.cuh"
#include "wavefront.cuh"
#include "with_cuguard.cuh"

namespace programs {

std::vector<int> wavefront::run_cuguard(const problem& p) { return run<with_cuguard>(p); }
std::vector<float> factorisation::run_cuguard(const problem& p) { return run<with_cuguard>(p); }
std::vector<std::uint8_t> passes::run_cuguard(const problem& p) { return run<with_cuguard>(p); }
std::vector<unsigned> histogram::run_cuguard(const problem& p) { return run<with_cuguard>(p); }
std::vector<float> softmax::run_cuguard(const problem& p) { return run<with_cuguard>(p); }

}  // namespace programs
