// The overloads of runtime functions that the toolkit declares for nvcc only, or no longer.
#pragma once

#include <cuda_runtime.h>

namespace cuguard::detail::emulator {

template <class T>
const void* symbol_of(const T& variable) noexcept {
  return const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(variable)));
}

}  // namespace cuguard::detail::emulator

// They are static since the functions that they call depend on the file's choice of default stream.
template <class T>
static cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(cuguard::detail::emulator::symbol_of(symbol), source, bytes, offset, kind);
}

template <class T>
static cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* source, size_t bytes,
                                           size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                           cudaStream_t stream = nullptr) {
  return ::cudaMemcpyToSymbolAsync(cuguard::detail::emulator::symbol_of(symbol), source, bytes, offset, kind,
                                   stream);
}

template <class T>
static cudaError_t cudaMemcpyFromSymbol(void* target, const T& symbol, size_t bytes, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(target, cuguard::detail::emulator::symbol_of(symbol), bytes, offset, kind);
}

template <class T>
static cudaError_t cudaMemcpyFromSymbolAsync(void* target, const T& symbol, size_t bytes, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                             cudaStream_t stream = nullptr) {
  return ::cudaMemcpyFromSymbolAsync(target, cuguard::detail::emulator::symbol_of(symbol), bytes, offset,
                                     kind, stream);
}

template <class T>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count, const T& symbol,
                                           const void* source, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count,
                                          cuguard::detail::emulator::symbol_of(symbol), source, bytes, offset,
                                          kind);
}

template <class T>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count, void* target,
                                             const T& symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, target,
                                            cuguard::detail::emulator::symbol_of(symbol), bytes, offset,
                                            kind);
}

template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return ::cudaGetSymbolAddress(address, cuguard::detail::emulator::symbol_of(symbol));
}

template <class T>
cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return ::cudaGetSymbolSize(bytes, cuguard::detail::emulator::symbol_of(symbol));
}

template <class... P>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(P...)) {
  return ::cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <class... P>
cudaError_t cudaFuncSetAttribute(void (*kernel)(P...), cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class... P>
cudaError_t cudaFuncSetCacheConfig(void (*kernel)(P...), cudaFuncCache preference) {
  return ::cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <class... P>
[[deprecated]] cudaError_t cudaFuncSetSharedMemConfig(void (*kernel)(P...), cudaSharedMemConfig width) {
  return ::cudaFuncSetSharedMemConfig(reinterpret_cast<const void*>(kernel), width);
}
#pragma GCC diagnostic pop

template <class... P>
cudaError_t cudaFuncGetName(const char** name, void (*kernel)(P...)) {
  return ::cudaFuncGetName(name, reinterpret_cast<const void*>(kernel));
}

template <class T>
cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* owned, unsigned references, unsigned flags) {
  return ::cudaUserObjectCreate(
      object, owned, [](void* erased) { delete static_cast<T*>(erased); }, references, flags);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t* culprit, cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome{};
  const cudaError_t status = ::cudaGraphExecUpdate(executable, graph, &outcome);
  if (culprit) *culprit = outcome.errorNode;
  if (result) *result = outcome.result;
  return status;
}

// Many programs still call these two. They are templates so that a program's own replacement wins.
#if CUGUARD_CUDA_13
template <class = void>
[[deprecated("CUDA 13 has removed it, so nvcc refuses it; call cudaDeviceSynchronize")]] cudaError_t
cudaThreadSynchronize() {
  return cudaDeviceSynchronize();
}

template <class = void>
[[deprecated("CUDA 13 has removed it, so nvcc refuses it; call cudaDeviceReset")]] cudaError_t
cudaThreadExit() {
  return cudaDeviceReset();
}
#endif
