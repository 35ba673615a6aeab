// Finding `__device__` and `__constant__` variables, and copying to and from them.
#include "runtime/variables.hpp"

#include "runtime/copies.hpp"
#include "runtime/graph_editing.hpp"

namespace cuguard::detail::emulator {
namespace {

const allocation& current_copy(machine& m, const void* symbol) {
  return find_variable(m.memory, symbol, host_thread::current().device);
}

// A string that names the variable, which old programs pass, is static memory of no known size.
const allocation& sized_copy(machine& m, const void* symbol) {
  const allocation& found = current_copy(m, symbol);
  require(found.bytes != 0, cudaErrorInvalidSymbol);
  return found;
}

std::byte* part_of(machine& m, const void* symbol, std::size_t offset, std::size_t bytes) {
  const allocation& whole = sized_copy(m, symbol);
  require(offset <= whole.bytes && bytes <= whole.bytes - offset);
  return whole.address + offset;
}

void copy_to(machine& m, const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
             cudaMemcpyKind kind, cudaStream_t handle, form call) {
  std::byte* const target = part_of(m, symbol, offset, bytes);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, cudaErrorInvalidMemcpyDirection);
  require(!is_constant_variable(symbol), cudaErrorNotSupported);
  copy(m, target, source, bytes, kind, handle, call);
}

void copy_from(machine& m, void* target, const void* symbol, std::size_t bytes, std::size_t offset,
               cudaMemcpyKind kind, cudaStream_t handle, form call) {
  const std::byte* const source = part_of(m, symbol, offset, bytes);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, cudaErrorInvalidMemcpyDirection);
  copy(m, target, source, bytes, kind, handle, call);
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return runtime_call([&](machine& m) { required(devPtr) = current_copy(m, symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return runtime_call([&](machine& m) { required(size) = sized_copy(m, symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) { copy_to(m, symbol, src, count, offset, kind, cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return runtime_call([&](machine& m) { copy_to(m, symbol, src, count, offset, kind, stream, form::async); });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) { copy_from(m, dst, symbol, count, offset, kind, cudaStreamLegacy, form::blocking); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return runtime_call(
      [&](machine& m) { copy_from(m, dst, symbol, count, offset, kind, stream, form::async); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                           const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                           const void* symbol, const void* src, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
  const auto queue = [&](machine& m, cudaStream_t stream) {
    copy_to(m, symbol, src, count, offset, kind, stream, form::async);
  };
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  captured_node(cudaGraphNodeTypeMemcpy, queue));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                             const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                             void* dst, const void* symbol, size_t count, size_t offset,
                                             cudaMemcpyKind kind) {
  const auto queue = [&](machine& m, cudaStream_t stream) {
    copy_from(m, dst, symbol, count, offset, kind, stream, form::async);
  };
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  captured_node(cudaGraphNodeTypeMemcpy, queue));
}

// The blocking forms, as a file with a per-thread default stream calls them.
extern "C" {

cudaError_t cudaMemcpyToSymbol_ptds(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) { copy_to(m, symbol, src, count, offset, kind, cudaStreamPerThread, form::blocking); },
      needs::context, "cudaMemcpyToSymbol");
}

cudaError_t cudaMemcpyFromSymbol_ptds(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind) {
  return runtime_call(
      [&](machine& m) {
        copy_from(m, dst, symbol, count, offset, kind, cudaStreamPerThread, form::blocking);
      },
      needs::context, "cudaMemcpyFromSymbol");
}

}  // extern "C"
