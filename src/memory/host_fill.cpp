#include "memory/host_fill.hpp"

#include <cstring>

namespace cuguard::detail {

void host_fill::run() const {
  for (std::size_t i = 0; i < n; ++i) std::memcpy(first + i * value.size(), value.data(), value.size());
}

void enqueue_host_fill(host_fill fill, const work_stream& stream) {
  auto owned = std::make_unique<host_fill>(std::move(fill));
  if (stream.captured()) {
    const cudaHostFn_t run = [](void* p) { static_cast<host_fill*>(p)->run(); };
    return check_cuda(
        cudaLaunchHostFunc(stream.handle(), run, &give_to_graph(std::move(owned), stream.handle())));
  }
  const cudaHostFn_t run_once = [](void* p) {
    std::unique_ptr<host_fill>(static_cast<host_fill*>(p))->run();
  };
  check_cuda(cudaLaunchHostFunc(stream.handle(), run_once, owned.get()));
  static_cast<void>(owned.release());  // NOLINT(bugprone-unused-return-value): the function owns it now.
}

}  // namespace cuguard::detail
