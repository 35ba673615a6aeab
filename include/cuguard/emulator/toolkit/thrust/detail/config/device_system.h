// Thrust chooses its back end here. The CUDA one needs CUB, which the emulator cannot run.
#pragma once
#pragma GCC system_header

#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#endif

#include_next <thrust/detail/config/device_system.h>
