// NVTX is all in its headers, and does nothing without a profiler. Nor do these, where it is not installed.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nvtx3/nvToolsExt.h>)
#include_next <nvtx3/nvToolsExt.h>
#else
#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)

using nvtxRangeId_t = uint64_t;

inline void nvtxMarkA(const char*) {}
inline int nvtxRangePushA(const char*) { return NVTX_NO_PUSH_POP_TRACKING; }
inline int nvtxRangePop() { return NVTX_NO_PUSH_POP_TRACKING; }
inline nvtxRangeId_t nvtxRangeStartA(const char*) { return 0; }
inline void nvtxRangeEnd(nvtxRangeId_t) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#endif
