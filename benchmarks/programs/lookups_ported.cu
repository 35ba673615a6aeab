// Apart from the other programs, because nvcc is slow on Thrust.
#include "lookups.cuh"
#include "with_cuguard.cuh"

#include <cuguard/thrust.hpp>

namespace programs {

std::vector<unsigned> lookups::run_cuguard(const problem& p) {
  return run<with_cuguard>(p, cuguard::exec_policy());
}

}  // namespace programs
