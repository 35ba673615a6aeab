// Thrust's CUDA back end keeps its policies and allocators for any compiler, and its algorithms for nvcc.
// This header comes with each of them, so the emulator's algorithms are added here.
#pragma once
#pragma GCC system_header

#include_next <thrust/system/cuda/detail/util.h>

#include <cuguard/emulator/thrust/copies.hpp>
#include <cuguard/emulator/thrust/ordering.hpp>
#include <cuguard/emulator/thrust/sums.hpp>
