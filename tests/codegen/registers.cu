// The checked kernels whose registers are counted.
#include "instantiate.cuh"

template struct kernels::instantiate<kernels::span_views>;
template struct kernels::instantiate<kernels::ptr_views>;
template struct kernels::instantiate<kernels::restrict_ptr_views>;
