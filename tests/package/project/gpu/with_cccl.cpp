// A C++ compiler finds libcu++ only if cuguard's target names its directory.
#include <cuguard/cuguard.hpp>

#if CUGUARD_CUDA_12_6
#include <cuguard/cccl.hpp>

std::size_t count_through_cccl(cuguard::device_span<int> view) { return cuguard::to_cccl(view).size(); }
#endif
