#include "device/tiles.hpp"

#include <algorithm>

#include "device/observer.hpp"

namespace cuguard::detail::emulator {

void wide_tiles::arrive(const tile_request& request, worker& arrival, worker_queue& ready) noexcept {
  const unsigned rank = rank_in_block(arrival.thread);
  const unsigned first = rank / request.size * request.size;
  const unsigned members = std::min(request.size, block_threads_ - first);
  tile& own = tiles_[(limits::threads_per_block + rank) / request.size];
  requests_[rank] = request;
  own.waiters.push(arrival);
  ++waiters_;
  if (++own.count < members) return;

  own.waiters.for_each([&](worker& each) {
    const unsigned source = requests_[rank_in_block(each.thread)].source;
    each.result.value = source < members ? requests_[first + source].value : undefined_value;
  });
  if (running_observer) running_observer->warps_meet(first / lanes_per_warp, request.size / lanes_per_warp);
  ready.append(own.waiters);
  waiters_ -= members;
  own = {};
}

}  // namespace cuguard::detail::emulator
