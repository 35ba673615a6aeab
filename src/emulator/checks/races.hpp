// Races between the threads of one launch: two accesses to a byte, one of which changes it, that nothing
// orders.
#pragma once

#include <cstring>

#include "checks/address_map.hpp"
#include "checks/launch_facts.hpp"
#include "checks/ordering.hpp"

namespace cuguard::detail::emulator {

class race_check {
 public:
  explicit race_check(block_numbers blocks) noexcept : blocks_(blocks) {}

  /// `made.bytes` says which bytes of the word it uses. `has_waited` is whether other threads of the block
  /// have run since the thread began.
  void note(used_range& range, std::size_t word, access made, const block_order& order, bool has_waited) {
    word_history& history = range.history->latest(word);
    // Each block has shared memory of its own.
    const block_numbers peers = range.kind == range_kind::shared ? block_numbers{made.block, 1} : blocks_;
    const bool changes = made.has(trait::changes);
    const auto is_settled = [&](const access& earlier) {
      return !peers.holds(earlier) || (!earlier.has_older && order.precedes(earlier, made.thread));
    };
    made.knows_value = made.traits == trait::store;
    if (!is_settled(history.write) || (changes && !is_settled(history.read)) || made.has(trait::atomic))
      made.knows_value |= examine({range, word, history, peers, order}, made, has_waited);
    if (changes) history.read.knows_value = false;

    access& latest = changes ? history.write : history.read;
    if (peers.holds(latest)) {
      made.has_older = latest.has_older;
      if (!supersedes(made, latest, order)) {
        older_history& older = range.history->older(word);
        (changes ? older.writes : older.reads)[slot_for(latest, made)] = latest;
        made.has_older = true;
      }
    }
    latest = made;
  }

  /// `note` for the usual case, a plain access to a whole word that nothing can race with. It calls nothing,
  /// and returns false, having done nothing, in any other case.
  template <unsigned Traits>
  [[gnu::always_inline]] bool note_quickly(const used_range& range, std::size_t word, call_path site,
                                           std::uint16_t thread, const block_order& order) const noexcept {
    constexpr bool changes = (Traits & trait::changes) != 0;
    word_history* const history = range.history->latest_if_kept(word);
    if (!history) return false;
    const block_numbers peers = range.kind == range_kind::shared ? block_numbers{order.number(), 1} : blocks_;
    access& write = history->write;
    access& read = history->read;
    if (peers.holds(write) && (write.has_older || !order.plainly_precedes(write, thread))) return false;

    bool has_older = false;
    if (peers.holds(read)) {
      has_older = read.has_older;
      const bool is_ordered = order.plainly_precedes(read, thread);
      if (changes && (has_older || !is_ordered)) return false;
      if (changes) read.knows_value = false;
      if (!is_ordered) {
        older_history* const older = range.history->older_if_kept(word);
        if (!older || !order.is_plain()) return false;
        older->reads[slot_for(read, order.number(), thread)] = read;
        has_older = true;
      }
    }
    access& latest = changes ? write : read;
    latest.time = order.now();
    latest.block = order.number();
    latest.site = site;
    latest.thread = thread;
    latest.traits = Traits;
    latest.bytes = 0xF;
    latest.knows_value = Traits == trait::store;
    latest.has_older = has_older;
    return true;
  }

  void report(const launch_facts& launch) const;

 private:
  struct word_in_use {
    used_range& range;
    std::size_t word;
    const word_history& history;
    block_numbers peers;
    const block_order& order;
  };

  struct race {
    access earlier;
    access later;
    const used_range* range;
    std::size_t offset;
  };

  /// Whether all that races with `old` from now on also races with `made`.
  static bool supersedes(const access& made, const access& old, const block_order& order) {
    return (old.bytes & ~made.bytes) == 0 && (!made.has(trait::coherent) || old.has(trait::coherent)) &&
           order.precedes(old, made.thread);
  }

  /// The older accesses are one of another block, one of another warp and one of the same warp, so that any
  /// thread differs from one of them. Where threads use different bytes, they are one for each byte.
  static std::size_t slot_for(const access& old, const access& made) noexcept {
    if ((old.bytes & made.bytes) == 0)
      return std::min(lowest_lane(old.bytes == 8 ? made.bytes : old.bytes), 2U);
    return slot_for(old, made.block, made.thread);
  }

  static std::size_t slot_for(const access& old, std::uint32_t block, unsigned thread) noexcept {
    if (old.block != block) return 0;
    return old.thread / lanes_per_warp != thread / lanes_per_warp ? 1 : 2;
  }

  /// Returns whether the thread has itself stored the value that it reads.
  bool examine(const word_in_use& used, const access& made, bool has_waited);
  void compare(const word_in_use& used, const access& earlier, const access& made);

  block_numbers blocks_;
  std::map<std::pair<call_path, call_path>, race> races_;
};

}  // namespace cuguard::detail::emulator
