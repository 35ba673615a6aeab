#include "api/call.hpp"
#include "memory/resources.hpp"
#include "memory/sources.hpp"

#include <cuguard/memory_resource.hpp>

namespace cuguard {

memory_resource* set_default_resource(memory_resource* resource, source_line at) {
  int device = 0;
  detail::check_call(cudaGetDevice(&device), {"set_default_resource", at});
  return detail::exchange_default_resource(device, resource);
}

std::size_t pool_bytes(source_line at) {
  return detail::public_call({"pool_bytes", at}, [&] { return pooled_bytes(detail::enter_context(at)); });
}

void trim_pool(detail::count keep_bytes, source_line at) {
  if (keep_bytes.negative) detail::throw_size_overflow(keep_bytes, {}, at);
  synchronize(at);
  detail::public_call({"trim_pool", at},
                      [&] { give_back_pooled(detail::enter_context(at), keep_bytes.bits); });
}

}  // namespace cuguard
