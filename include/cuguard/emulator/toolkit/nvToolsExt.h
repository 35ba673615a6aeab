// NVTX's older header has the same functions, but wants them from a library.
#pragma once

#include <nvtx3/nvToolsExt.h>
