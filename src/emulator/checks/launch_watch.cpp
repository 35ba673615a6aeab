#include "checks/launch_watch.hpp"

#include <algorithm>
#include <cuguard/emulator/rewritten.hpp>

#include "device/pageable_bits.hpp"

namespace cuguard::detail::emulator {

launch_watch::launch_watch(const kernel_call& call, int device, host_place launched, machine_memory memory)
    : launch_{call, device, std::move(launched), memory_history::reserve_blocks(call.shape().blocks())},
      addresses_(call, std::move(memory)),
      races_(launch_.blocks) {}

void launch_watch::begin_turn() noexcept { running_observer = this; }

void launch_watch::end_turn() noexcept {
  running_observer = nullptr;
  access_observer = nullptr;
  pending_.bytes = 0;
}

cudaError_t launch_watch::finish(cudaError_t status) {
  addresses_.poison_shared_memory();
  const bool is_cut_short = has_ended_thread_ || status != cudaSuccess;
  strays_.report(launch_);
  operands_.report(launch_, strays_.places());
  barriers_.report(launch_);
  races_.report(launch_);
  // A kernel that publishes through flags may be talking to one on another stream.
  if (std::vector<used_bytes>* const used = bytes_of_running_work(); used && flags_.empty())
    list_used_bytes(*used);
  unwritten_.report(launch_, is_cut_short || !strays_.is_empty());
  // What such a kernel has left unwritten follows from its fault.
  if (is_cut_short || !strays_.is_empty()) region_table::instance().count_all_as_written();
  return status_on_a_card_ != cudaSuccess ? status_on_a_card_ : status;
}

void launch_watch::list_used_bytes(std::vector<used_bytes>& used) {
  for (auto& [begin, range] : addresses_.ranges()) {
    if (range.kind == range_kind::shared || !range.history) continue;
    std::array<used_bytes, 3> open{};
    const auto add = [&, start = begin / history_word_bytes](std::size_t word, const access& made) {
      if (!launch_.blocks.holds(made) || made.has(trait::coherent)) return;
      const std::uintptr_t first = (start + word) * history_word_bytes + lowest_lane(made.bytes);
      const used_bytes next{first, first + count_lanes(made.bytes), made.has(trait::store), made.site,
                            made.traits == trait::store};
      used_bytes& last = open[next.is_unchanged ? 2 : next.is_written ? 1 : 0];
      if (last.end == next.begin) {
        last.end = next.end;
      } else if (const used_bytes done = std::exchange(last, next); done.end != 0) {
        used.push_back(done);
      }
    };
    for (const std::size_t page : range.history->used_pages()) {
      for (std::size_t word = page * memory_history::page_words;
           word < (page + 1) * memory_history::page_words; ++word) {
        add(word, range.history->latest(word).write);
        add(word, range.history->latest(word).read);
      }
    }
    std::copy_if(open.begin(), open.end(), std::back_inserter(used),
                 [](const used_bytes& each) { return each.end != 0; });
  }
}

void launch_watch::switch_to(block_state& next) {
  block_state* const previous = std::exchange(block_, &next);
  if (!previous || previous == &next) return;
  for (auto& [begin, range] : addresses_.ranges()) {
    if (range.kind != range_kind::shared) continue;
    std::unique_ptr<memory_history>& own = next.histories[&range];
    previous->histories[&range] =
        std::exchange(range.history, own ? std::move(own) : std::make_unique<memory_history>(range.bytes));
  }
}

void launch_watch::block_runs(const block& running, bool is_new) noexcept {
  switch_to(blocks_[&running]);
  if (!is_new) return;
  const launch_shape& shape = launch_.call.shape();
  const uint3 index = running.index();
  block_->order.start(launch_.blocks.first + (index.z * shape.grid.y + index.y) * shape.grid.x + index.x,
                      shape.threads_per_block());
  block_->threads.resize(shape.threads_per_block());
  block_->first_at_barrier.reset();
  addresses_.poison_shared_memory();
}

void launch_watch::thread_starts(const fiber& stack) noexcept {
  thread_resumes(stack);
  *thread_ = {};
  access_observer = this;
}

void launch_watch::thread_resumes(const fiber& stack) noexcept {
  rank_ = static_cast<std::uint16_t>(rank_in_block());
  thread_ = &block_->threads[rank_];
  thread_->has_waited = true;
  stack_bottom_ = reinterpret_cast<std::uintptr_t>(stack.stack_bottom());
  if (!thread_->is_failing) access_observer = this;
}

void launch_watch::thread_stops() noexcept {
  access_observer = nullptr;
  if (pending_.bytes != 0) settle_store();
}

void launch_watch::thread_reaches_barrier(const void* return_address) noexcept {
  const unobserved own_work;
  const access arrival = now_at(return_address);
  if (!block_->first_at_barrier) block_->first_at_barrier = arrival;
  barriers_.note_arrival(*block_->first_at_barrier, arrival);
}

void launch_watch::barrier_opens() noexcept {
  block_->first_at_barrier.reset();
  block_->order.open_barrier();
}

void launch_watch::lanes_meet(unsigned warp, unsigned mask) noexcept { block_->order.meet(warp, mask); }

void launch_watch::warps_meet(unsigned first, unsigned count) noexcept {
  block_->order.meet_in_tile(first, count);
}

void launch_watch::grid_barrier_opens() noexcept {
  std::uint32_t latest = 0;
  for (const auto& [key, each] : blocks_) latest = std::max(latest, each.order.now());
  for (auto& [key, each] : blocks_) each.order.pass_grid_barrier(latest + 1);
}

bool launch_watch::look_up(recent_site& site, std::uintptr_t address, std::size_t bytes, unsigned traits,
                           const void* from) {
  const bool is_same_site = site.from == from && site.caller == thread_->path;
  const call_path path = is_same_site ? site.path : paths_.extend(thread_->path, from);
  const bool is_pageable = address >> pageable_shift == pageable_bits >> pageable_shift;
  const located found =
      is_pageable ? located{} : addresses_.locate(address, is_same_site ? site.range : nullptr);
  if (found.range && (found.range->holds(address, bytes) || found.range->kind == range_kind::unchecked)) {
    site = {from, thread_->path, path, found.range};
    return true;
  }
  strays_.note_access(now(path, traits), is_pageable ? address & ~pageable_bits : address, bytes,
                      found.range);
  // A margin is only so wide.
  if (found.is_harmless && bytes <= shared_margin) return false;
  const bool is_beside_variable = found.range && found.range->kind != range_kind::global;
  end_thread(is_beside_variable ? cudaSuccess : cudaErrorIllegalAddress);
}

void launch_watch::end_thread(cudaError_t on_a_card) {
  if (status_on_a_card_ == cudaSuccess) status_on_a_card_ = on_a_card;
  has_ended_thread_ = true;
  exit_thread();
}

// Takes the words that it has dealt with off the pending store, and returns whether that was all.
inline bool launch_watch::settle_words_quickly(bool is_first) noexcept {
  if (pending_.traits != trait::store || (pending_.address | pending_.bytes) % history_word_bytes != 0)
    return false;
  const used_range& range = *pending_.range;
  for (; pending_.bytes != 0; pending_.bytes -= history_word_bytes) {
    const std::size_t last = pending_.bytes - history_word_bytes;
    const std::size_t word = word_number(range, pending_.address + last);
    const bool changes =
        is_first || std::memcmp(&old_value_[last], reinterpret_cast<const void*>(pending_.address + last),
                                history_word_bytes) != 0;
    const bool is_done =
        changes ? races_.note_quickly<trait::store | trait::changes>(range, word, pending_.site, rank_,
                                                                     block_->order)
                : races_.note_quickly<trait::store>(range, word, pending_.site, rank_, block_->order);
    if (!is_done) return false;
  }
  return true;
}

void launch_watch::settle_store() {
  used_range& range = *pending_.range;
  const std::size_t offset = pending_.address - range.begin;
  // What is fresh here would be garbage on a card, so the first store always changes it.
  const bool is_first = range.allocation && !range.allocation->written.has(offset);
  if (range.allocation) range.allocation->written.note_store(offset, pending_.bytes);
  if (range.kind != range_kind::shared) unwritten_.note_result(pending_.address, pending_.bytes);
  if (settle_words_quickly(is_first)) return;

  const pending_store done = std::exchange(pending_, {});
  block_order& order = block_->order;
  unsigned traits = done.traits;
  if ((traits & trait::is_volatile) != 0 && !order.has_fenced(rank_)) {
    const auto& loads = thread_->volatile_loads;
    if (std::find(loads.begin(), loads.end(), done.address) != loads.end()) traits |= trait::updates;
  }
  for_each_word(range, done.address, done.bytes, now(done.site, traits),
                [&](std::size_t word, access part, std::size_t at, std::size_t length) {
                  if (is_first || std::memcmp(&old_value_[at],
                                              reinterpret_cast<const void*>(done.address + at), length) != 0)
                    part.traits |= trait::changes;
                  races_.note(range, word, part, order, thread_->has_waited);
                });
  if ((traits & trait::coherent) == 0 || !order.has_fenced(rank_)) return;
  // A store that changes nothing signals nothing, and is what a spin looks like.
  if (!is_first &&
      std::memcmp(old_value_.data(), reinterpret_cast<const void*>(done.address), done.bytes) == 0)
    return;
  flag_word& flag = flags_[flag_key(range, done.address)];
  flag.address = done.address;
  flag.bytes = done.bytes;
  order.release(rank_, flag);
}

std::pair<std::uintptr_t, std::uint32_t> launch_watch::flag_key(const used_range& range,
                                                                std::uintptr_t address) const noexcept {
  return {address, range.kind == range_kind::shared ? block_->order.number() : 0};
}

void launch_watch::acquire(const used_range& range, std::uintptr_t address, unsigned traits) {
  if ((traits & trait::is_volatile) != 0)
    thread_->volatile_loads = {address, thread_->volatile_loads[0], thread_->volatile_loads[1]};
  // An atomic between a volatile load and store, as in a lock, has seen what came since the load.
  if ((traits & trait::atomic) != 0)
    std::replace(thread_->volatile_loads.begin(), thread_->volatile_loads.end(), address, std::uintptr_t{0});
  if (flags_.empty()) return;
  if (const auto found = flags_.find(flag_key(range, address)); found != flags_.end())
    block_->order.acquire(rank_, found->second);
}

void launch_watch::exchange(std::uintptr_t address, std::size_t bytes, const void* from) {
  store(address, bytes, trait::store | trait::atomic, from);
  if (pending_.bytes != 0) acquire(*pending_.range, address, trait::atomic);
}

void launch_watch::fence(fence_scope scope) {
  if (pending_.bytes != 0) settle_store();
  block_->order.fence(rank_, scope);
}

void launch_watch::stray_element(const char* array, std::ptrdiff_t element, std::size_t elements,
                                 const void* from) {
  strays_.note_element(now_at(from), array, element, elements);
}

void launch_watch::stray_axis(const char* array, std::ptrdiff_t index, std::size_t extent, const void* from) {
  operands_.note_index(now_at(from), array, index, extent);
}

void launch_watch::wide_shift(std::ptrdiff_t count, unsigned width, const void* from) {
  operands_.note_shift(now_at(from), count, width);
}

void launch_watch::misaligned(std::uintptr_t address, std::size_t alignment, const void* from) {
  if (is_on_own_stack(address)) return;
  const used_range* const within = addresses_.locate(address, nullptr).range;
  if (!within || within->kind == range_kind::unchecked) return;
  strays_.note_misaligned(now_at(from), address, alignment, within);
  end_thread(cudaErrorMisalignedAddress);
}

void launch_watch::note_failing_thread() noexcept {
  thread_stops();
  thread_->is_failing = true;
  has_ended_thread_ = true;
}

}  // namespace cuguard::detail::emulator
