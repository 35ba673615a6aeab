// In a .cu file the prelude has already defined what the toolkit's header would declare.
#pragma once
#pragma GCC system_header

#ifndef CUGUARD_KERNEL_LANGUAGE
#include_next <device_atomic_functions.h>
#endif
