// Stands in for the toolkit's header, which is empty without nvcc. Programs count on what that one includes.
#pragma once
#pragma GCC system_header

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/sequence.h>
#include <thrust/system/cuda/detail/util.h>
