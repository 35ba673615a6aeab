// Apart from the other programs, because nvcc is slow on Thrust.
#include "lookups.cuh"
#include "raw_cuda.cuh"

#include <thrust/execution_policy.h>

namespace programs {

std::vector<unsigned> lookups::run_raw(const problem& p) { return run<raw_cuda>(p, thrust::device); }

}  // namespace programs
