// The prelude poses as nvcc to the user's code. NVIDIA's own headers would answer that with PTX, so they are
// included between this file and restore_nvcc.hpp. Neither has an include guard, and the pairs may nest.
#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__NVCC__")
#undef __CUDACC__
#undef __CUDA_ARCH__
#undef __NVCC__
