// The toolkit's header declares threadIdx and its kin as constants, which the emulator's are not.
#pragma once
#pragma GCC system_header

#ifndef CUGUARD_KERNEL_LANGUAGE
#include_next <device_launch_parameters.h>
#endif
