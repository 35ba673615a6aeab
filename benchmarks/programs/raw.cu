// The raw versions of the programs that need no Thrust.
#include "factorisation.cuh"
#include "histogram.cuh"
#include "passes.cuh"
#include "raw_cuda.cuh"
#include "softmax.cuh"
#include "wavefront.cuh"

namespace programs {

std::vector<int> wavefront::run_raw(const problem& p) { return run<raw_cuda>(p); }
std::vector<float> factorisation::run_raw(const problem& p) { return run<raw_cuda>(p); }
std::vector<std::uint8_t> passes::run_raw(const problem& p) { return run<raw_cuda>(p); }
std::vector<unsigned> histogram::run_raw(const problem& p) { return run<raw_cuda>(p); }
std::vector<float> softmax::run_raw(const problem& p) { return run<raw_cuda>(p); }

}  // namespace programs
