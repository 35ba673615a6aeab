// cuBLAS's own header where it is installed, and otherwise the declarations that most programs need.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cublasLt.h>)
#include_next <cublasLt.h>
#else
#include <cuguard/emulator/libraries/cublas_lt.hpp>
#endif
