// The library's only kernel. It is PTX, so that the library builds without nvcc and suits every GPU.
#pragma once

#include <cstddef>

namespace cuguard::detail {

// The stride is a multiple of the period, so a thread loads one value and stores it throughout:
//
//   t = global index; if (t >= stride) return;
//   value = data[t % period];
//   for (i = period + t; i < units; i += stride) data[i] = value;
inline constexpr char repeat_kernel_ptx[] = R"(
.version 7.0
.target sm_50
.address_size 64
.visible .entry cuguard_repeat(.param .u64 data, .param .u64 units, .param .u32 period, .param .u32 stride) {
  .reg .pred done;
  .reg .u32 t, block, width, p, s, v<4>;
  .reg .u64 base, at, end, step;
  ld.param.u64 base, [data];
  ld.param.u64 end, [units];
  ld.param.u32 p, [period];
  ld.param.u32 s, [stride];
  mov.u32 t, %tid.x;
  mov.u32 block, %ctaid.x;
  mov.u32 width, %ntid.x;
  mad.lo.u32 t, block, width, t;
  setp.ge.u32 done, t, s;
  @done ret;
  cvta.to.global.u64 base, base;
  rem.u32 block, t, p;
  mad.wide.u32 at, block, 16, base;
  ld.global.nc.v4.u32 {v0, v1, v2, v3}, [at];
  mad.lo.u64 end, end, 16, base;
  mad.wide.u32 at, p, 16, base;
  mad.wide.u32 at, t, 16, at;
  mul.wide.u32 step, s, 16;
next:
  setp.ge.u64 done, at, end;
  @done ret;
  st.global.v4.u32 [at], {v0, v1, v2, v3};
  add.u64 at, at, step;
  bra next;
})";

inline constexpr unsigned repeat_block = 256;

/// How many threads work, which is the kernel's `stride`.
constexpr std::size_t repeat_threads(std::size_t period, std::size_t units) {
  constexpr std::size_t stores_per_thread = 8;
  return (units / stores_per_thread + period - 1) / period * period;
}

}  // namespace cuguard::detail
