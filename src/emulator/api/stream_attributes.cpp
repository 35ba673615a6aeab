// A stream's attributes. All are hints, which are kept and given back and change nothing else.
#include <algorithm>

#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

cudaStreamAttrValue attribute_of_stream(const stream& source, cudaStreamAttrID id) {
  if (const auto found = source.attributes.find(id); found != source.attributes.end()) return found->second;
  cudaStreamAttrValue value{};
  switch (id) {
    case cudaStreamAttributeAccessPolicyWindow:
    case cudaStreamAttributeMemSyncDomain: break;
    case cudaStreamAttributeMemSyncDomainMap: value.memSyncDomainMap = {0, 1}; break;
    case cudaStreamAttributePriority: value.priority = source.priority; break;
    case cudaStreamAttributeSynchronizationPolicy: value.syncPolicy = cudaSyncPolicyAuto; break;
    default: throw failure{cudaErrorInvalidValue};
  }
  return value;
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue* value_out) {
  return runtime_call(
      [&](machine& m) { required(value_out) = attribute_of_stream(*m.find_stream(hStream), attr); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue* value) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(hStream);
    attribute_of_stream(*target, attr);
    if (attr == cudaStreamAttributePriority) {
      target->priority = std::clamp(required(value).priority, limits::greatest_stream_priority,
                                    limits::least_stream_priority);
    } else {
      target->attributes[attr] = required(value);
    }
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(dst);
    const auto source = m.find_stream(src);
    require(target->device == source->device);
    target->attributes = source->attributes;
    target->priority = source->priority;
  });
}

// There is no cache, so nothing persists in one.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return runtime_call([](machine&) {});
}
