// Stands in for the toolkit's header, which is empty without nvcc.
#pragma once
#pragma GCC system_header

#include <thrust/system/cuda/detail/util.h>
