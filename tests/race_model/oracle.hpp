// Says whether a program certainly has a race. Where order depends on the schedule, or on a fence's scope, it
// takes the accesses to be ordered.
#pragma once

#include <bitset>

#include "program.hpp"

namespace race_model {

struct verdict {
  bool has_race = false;
  /// Three threads use a cell in no order. The check remembers only some of them, so it may miss a race.
  bool has_crowd = false;
};

class oracle {
 public:
  static verdict judge(const program& p) {
    oracle reader(p.thread_count());
    for (const step& s : p.steps) reader.follow(s);
    return reader.found_;
  }

 private:
  /// One bit for each access of the program.
  using access_set = std::uint64_t;
  static_assert(most_accesses <= 64);

  struct thread_state {
    access_set comes_after = 0;
    /// What a flag that the thread raises would pass on.
    access_set publishes = 0;
    bool has_fenced = false;
  };

  struct cell_state {
    access_set loads = 0;
    access_set stores = 0;
    access_set adds = 0;
  };

  explicit oracle(unsigned threads) : threads_(threads) {}

  void follow(const step& s) {
    switch (s.what) {
      case action::load:
      case action::store: return access(s);
      case action::add: return add(s);
      case action::barrier:
      case action::grid_barrier:
      case action::tile_sync:
      case action::warp_sync:
      case action::shuffle: return meet(s.threads);
      case action::fence:
      case action::block_fence: return fence(s.threads);
      case action::released_flag: fence(s.threads); return pass_on(s.threads, s.waiters);
      case action::volatile_flag:
      case action::relaxed_flag: return pass_on(s.threads, s.waiters);
      case action::exchanged_flag:
      case action::counter: {
        // Both sides read and write the flag.
        thread_list all = s.threads;
        all.insert(all.end(), s.waiters.begin(), s.waiters.end());
        return pass_on(all, all);
      }
    }
  }

  void access(const step& s) {
    cell_state& cell = cells_[s.where.index];
    const access_set conflicts =
        cell.stores | (s.what == action::load ? 0 : cell.loads) | (s.what == action::add ? 0 : cell.adds);
    access_set& same_kind = s.what == action::load  ? cell.loads
                            : s.what == action::add ? cell.adds
                                                    : cell.stores;
    for (const unsigned thread : s.threads) {
      const access_set unordered = ~threads_[thread].comes_after;
      found_.has_race |= (conflicts & unordered) != 0;
      found_.has_crowd |= std::bitset<most_accesses>(same_kind & unordered).count() >= 2;
      const access_set made = access_set{1} << accesses_++;
      threads_[thread].comes_after |= made;
      same_kind |= made;
    }
  }

  /// After a fence, an addition is itself a flag for those who add later, and any of them may be later.
  void add(const step& s) {
    pass_on(s.threads, s.threads);
    const unsigned first = accesses_;
    access(s);
    for (unsigned i = 0; i < s.threads.size(); ++i) {
      if (!threads_[s.threads[i]].has_fenced) continue;
      for (const unsigned thread : s.threads) {
        threads_[thread].comes_after |= access_set{1} << (first + i);
        if (thread != s.threads[i]) threads_[thread].publishes |= access_set{1} << (first + i);
      }
    }
  }

  /// One member's fence serves all of them afterwards.
  void meet(const thread_list& members) {
    thread_state joined;
    for (const unsigned thread : members) {
      joined.comes_after |= threads_[thread].comes_after;
      joined.has_fenced |= threads_[thread].has_fenced;
    }
    if (joined.has_fenced) joined.publishes = joined.comes_after;
    for (const unsigned thread : members) threads_[thread] = joined;
  }

  void fence(const thread_list& fencing) {
    for (const unsigned thread : fencing) {
      threads_[thread].publishes = threads_[thread].comes_after;
      threads_[thread].has_fenced = true;
    }
  }

  void pass_on(const thread_list& from, const thread_list& to) {
    access_set published = 0;
    for (const unsigned thread : from) published |= threads_[thread].publishes;
    for (const unsigned thread : to) {
      threads_[thread].comes_after |= published;
      threads_[thread].publishes |= published;
    }
  }

  std::vector<thread_state> threads_;
  cell_state cells_[most_cells];
  unsigned accesses_ = 0;
  verdict found_;
};

}  // namespace race_model
