// Stands in for the toolkit's header, which is empty without nvcc. Programs count on what that one includes.
#pragma once
#pragma GCC system_header

#include <thrust/iterator/constant_iterator.h>
#include <thrust/swap.h>
#include <thrust/system/cuda/detail/util.h>
#include <thrust/zip_function.h>

#include <chrono>
