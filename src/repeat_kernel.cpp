#include "repeat_kernel.hpp"

#include "context.hpp"

#include <cstdint>

namespace cuguard::detail {
namespace {

// The stride is a multiple of the period, so a thread loads one value and stores it throughout:
//
//   t = global index; if (t >= stride) return;
//   value = data[t % period];
//   for (i = period + t; i < units; i += stride) data[i] = value;
constexpr char source[] = R"(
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

cudaKernel_t load_kernel() {
  const relaxed_capture relaxed;
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  const bool loaded =
      succeeded(cudaLibraryLoadData(&library, source, nullptr, nullptr, 0, nullptr, nullptr, 0)) &&
      succeeded(cudaLibraryGetKernel(&kernel, library, "cuguard_repeat"));
  return loaded ? kernel : nullptr;
}

bool is_reachable(const std::byte* data) {
  cudaPointerAttributes found{};
  return device_count() == 1 ||
         (succeeded(cudaPointerGetAttributes(&found, data)) && found.devicePointer != nullptr);
}

}  // namespace

void load_wanted_repeat_kernel() noexcept {
  context* const home = find_current_context();
  if (home == nullptr || !home->wants_repeat_kernel.exchange(false)) return;
  static const auto kernel = load_kernel();
  cudaFuncAttributes attributes{};
  if (kernel != nullptr && succeeded(cudaFuncGetAttributes(&attributes, kernel)))
    home->repeat_kernel = kernel;
}

bool enqueue_repeat(std::byte* data, std::size_t period, std::size_t units, cudaStream_t stream) noexcept {
  context* const home = find_current_context();
  if (home == nullptr) return false;
  cudaKernel_t kernel = home->repeat_kernel;
  if (kernel == nullptr) home->wants_repeat_kernel = true;
  constexpr std::size_t stores_per_thread = 8;
  constexpr unsigned block = 256;
  const std::size_t threads = (units / stores_per_thread + period - 1) / period * period;
  if (kernel == nullptr || threads > INT32_MAX || !is_reachable(data)) return false;

  auto period_argument = static_cast<unsigned>(period);
  auto stride = static_cast<unsigned>(threads);
  void* arguments[] = {static_cast<void*>(&data), &units, &period_argument, &stride};
  return succeeded(cudaLaunchKernel(kernel, (stride + block - 1) / block, block, arguments, 0, stream));
}

}  // namespace cuguard::detail
