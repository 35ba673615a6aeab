// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cudnn.h>)
#include_next <cudnn.h>
#else
#pragma message "cuguard emulator: cuDNN is not installed, so cudnn.h declares nothing"
#endif
