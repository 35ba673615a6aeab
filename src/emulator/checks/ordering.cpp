#include "checks/ordering.hpp"

#include <algorithm>
#include <optional>

namespace cuguard::detail::emulator {
namespace {

// A search through flags that takes longer than this is given the benefit of the doubt.
constexpr std::size_t most_search_steps = 1 << 14;

void merge(flags_seen& into, const flags_seen& from) {
  for (const auto& [flag, stores] : from) into[flag] = std::max(into[flag], stores);
}

void widen(std::optional<fence_scope>& widest, const std::shared_ptr<const fenced_view>& fence) {
  if (fence && (!widest || fence->scope == fence_scope::device)) widest = fence->scope;
}

// Whether the tile that holds both threads has met since `earlier`. Tiles nest, so no other chain of them can
// order the two.
bool is_before_tile_meeting(const access& earlier, unsigned thread, const tile_times& tiles) {
  std::size_t level = 0;
  for (unsigned apart = (earlier.thread ^ thread) / lanes_per_warp; apart > 1; apart /= 2) ++level;
  return earlier.time < tiles[level];
}

bool publishes(const flag_word::store& store, const access& earlier, bool is_about_flag, bool is_same_block) {
  if (is_about_flag && earlier.thread == store.thread && earlier.has(trait::coherent) &&
      earlier.time <= store.time)
    return true;
  const fenced_view& fence = *store.fence;
  if (fence.scope == fence_scope::block && !is_same_block) return false;
  if (earlier.time < fence.view.barrier || is_before_tile_meeting(earlier, fence.thread, fence.view.tiles))
    return true;
  return earlier.thread / lanes_per_warp == fence.thread / lanes_per_warp &&
         earlier.time < std::max(fence.view.warp, fence.view.lanes[earlier.thread % lanes_per_warp]);
}

}  // namespace

void block_order::start(std::uint32_t number, unsigned threads) noexcept {
  *this = {};
  number_ = number;
  thread_count_ = threads;
}

block_order::thread_order& block_order::of(unsigned thread) {
  threads_.resize(thread_count_);
  return threads_[thread];
}

bool block_order::precedes_otherwise(const access& earlier, unsigned thread, std::uintptr_t word) const {
  const thread_order& own = threads_[thread];
  const bool is_same_block = earlier.block == number_;
  if (is_same_block && earlier.thread / lanes_per_warp == thread / lanes_per_warp &&
      earlier.time < own.lanes[earlier.thread % lanes_per_warp])
    return true;
  if (is_same_block && is_before_tile_meeting(earlier, thread, own.tiles)) return true;
  if (own.seen.empty() && seen_.empty()) return false;

  std::vector<std::pair<const flag_word*, std::uint32_t>> pending(seen_.begin(), seen_.end());
  pending.insert(pending.end(), own.seen.begin(), own.seen.end());
  const std::size_t seen_directly = pending.size();
  flags_seen searched;
  std::size_t steps = 0;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const auto [flag, stores] = pending[next];
    // A thread of the other block may have passed a fence for its block alone on, with a wider one.
    const bool is_passed_on = next >= seen_directly;
    if (is_passed_on && std::exchange(searched[flag], std::max(searched[flag], stores)) >= stores) continue;
    const bool is_about_flag = word + 4 > flag->address && word < flag->address + flag->bytes;
    if (const auto found = flag->by_block.find(earlier.block); found != flag->by_block.end()) {
      for (auto store = found->second.rbegin(); store != found->second.rend(); ++store, ++steps) {
        if (store->number <= stores &&
            publishes(*store, earlier, is_about_flag, is_same_block || is_passed_on))
          return true;
      }
    }
    for (const auto& [other, since] : flag->passes_on) {
      if (const auto after = since.upper_bound(stores); after != since.begin())
        pending.emplace_back(other, std::prev(after)->second);
    }
    if (steps + pending.size() > most_search_steps) return true;
  }
  return false;
}

void block_order::open_barrier() {
  barrier_ = ++now_;
  std::optional<fence_scope> widest;
  for (thread_order& each : threads_) {
    merge(seen_, std::exchange(each.seen, {}));
    widen(widest, std::exchange(each.fence, nullptr));
  }
  if (!widest) return;
  widen(widest, carried_fence_);
  carried_fence_ = std::make_shared<fenced_view>(fenced_view{{barrier_}, 0, *widest});
}

void block_order::meet(unsigned warp, unsigned mask) {
  const unsigned first = warp * lanes_per_warp;
  const unsigned existing = first_lanes(thread_count_ - first);
  mask &= existing;
  ++now_;
  if (mask == existing) warps_[warp] = now_;
  if (mask == existing && threads_.empty()) return;

  thread_order joined;
  joined.tiles = of(first).tiles;
  std::optional<fence_scope> widest;
  for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
    const thread_order& each = of(first + lowest_lane(rest));
    for (unsigned lane = 0; lane < lanes_per_warp; ++lane)
      joined.lanes[lane] = std::max(joined.lanes[lane], each.lanes[lane]);
    joined.lanes[lowest_lane(rest)] = now_;
    merge(joined.seen, each.seen);
    widen(widest, each.fence);
  }
  if (widest) joined.fence = fence_after(joined, first, *widest);
  for (unsigned rest = mask; rest != 0; rest &= rest - 1) of(first + lowest_lane(rest)) = joined;
}

void block_order::meet_in_tile(unsigned first_warp, unsigned warps) {
  const unsigned first = first_warp * lanes_per_warp;
  const unsigned end = std::min(first + warps * lanes_per_warp, thread_count_);
  thread_order joined;
  joined.tiles = of(first).tiles;
  std::fill_n(joined.tiles.begin(), lowest_lane(warps), ++now_);
  std::optional<fence_scope> widest;
  for (unsigned thread = first; thread < end; ++thread) {
    warps_[thread / lanes_per_warp] = now_;
    merge(joined.seen, threads_[thread].seen);
    widen(widest, threads_[thread].fence);
  }
  if (widest) joined.fence = fence_after(joined, first, *widest);
  std::fill(threads_.begin() + first, threads_.begin() + end, joined);
}

std::shared_ptr<const fenced_view> block_order::fence_after(const thread_order& own, unsigned thread,
                                                            fence_scope scope) const {
  return std::make_shared<fenced_view>(
      fenced_view{{barrier_, warps_[thread / lanes_per_warp], own.lanes, own.tiles}, thread, scope});
}

void block_order::fence(unsigned thread, fence_scope scope) {
  thread_order& own = of(thread);
  own.lanes[thread % lanes_per_warp] = ++now_;
  std::optional<fence_scope> widest = scope;
  widen(widest, own.fence);
  own.fence = fence_after(own, thread, *widest);
}

void block_order::release(unsigned thread, flag_word& flag) {
  const thread_order& own = of(thread);
  const std::uint32_t number = ++flag.stores;
  std::vector<flag_word::store>& stores = flag.by_block[number_];
  for (const auto& fence : {carried_fence_, own.fence}) {
    if (!fence) continue;
    if (!stores.empty() && stores.back().fence == fence && stores.back().thread == thread) {
      stores.back().time = now_;
    } else {
      stores.push_back({number, now_, thread, fence});
    }
  }
  for (const flags_seen* const seen : {&std::as_const(seen_), &own.seen}) {
    for (const auto& [other, count] : *seen) {
      if (other == &flag) continue;
      auto& since = flag.passes_on[other];
      if (since.empty() || since.rbegin()->second < count) since[number] = count;
    }
  }
}

void block_order::acquire(unsigned thread, const flag_word& flag) { of(thread).seen[&flag] = flag.stores; }

}  // namespace cuguard::detail::emulator
