// Makes random programs that have no race: each cell has an owner, which comes after all accesses to it so
// far, and any other thread uses the cell only at the end of a chain of orderings from there.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "program.hpp"

namespace race_model {

class generator {
 public:
  /// Two or three threads at most use a cell in no order.
  generator(unsigned seed, unsigned most_users) : random_(seed), most_users_(most_users) {}

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

  program make() {
    constexpr unsigned block_sizes[] = {2, 7, 32, 40, 64, 96, 160};
    made_ = {1 + below(3), block_sizes[below(std::size(block_sizes))], {}};
    flags_ = 0;
    stores_ = 0;

    std::vector<cell> cells(1 + below(most_cells));
    for (unsigned i = 0; i < cells.size(); ++i) {
      cells[i].where = {i, one_in(2), one_in(4)};
      cells[i].owner = below(made_.thread_count());
      store(cells[i]);
    }
    // A round makes at most 5 accesses and 18 flags, which keeps within the program's limits.
    for (unsigned rounds = 1 + below(6); rounds > 0; --rounds) {
      cell& chosen = cells[below(cells.size())];
      one_in(3) ? share(chosen) : hand_over(chosen);
    }
    return made_;
  }

 private:
  struct cell {
    place where;
    unsigned owner = 0;
    unsigned value = 0;
    /// A plain look before an atomic is no race, so only a cell that nobody has read is added to.
    bool was_read = false;
  };

  bool one_in(unsigned n) { return below(n) == 0; }
  void append(step s) { made_.steps.push_back(std::move(s)); }

  unsigned first_of_block(unsigned thread) const { return made_.block_of(thread) * made_.block_size; }
  unsigned first_of_tile(unsigned thread, unsigned size) const {
    return thread - thread % made_.block_size % size;
  }
  unsigned warp_size(unsigned thread) const {
    return std::min(lanes, made_.block_size - made_.first_of_warp(thread) % made_.block_size);
  }

  unsigned thread_near(unsigned thread, bool within_block) {
    switch (below(within_block ? 2 : 3)) {
      case 0: return made_.first_of_warp(thread) + below(warp_size(thread));
      case 1: return first_of_block(thread) + below(made_.block_size);
      default: return below(made_.thread_count());
    }
  }

  unsigned user_of(const cell& c) { return thread_near(c.owner, c.where.is_shared); }

  void store(cell& c) {
    c.value = ++stores_;
    append({action::store, {c.owner}, c.where, c.value});
  }

  void load(cell& c, unsigned thread) {
    c.was_read = true;
    append({action::load, {thread}, c.where, c.value});
  }

  void hand_over(cell& c) {
    const unsigned next = user_of(c);
    chain(std::exchange(c.owner, next), next);
    const unsigned use = below(3);
    if (use != 0) load(c, next);
    if (use != 1) store(c);
  }

  /// Several threads read the cell, or add to it, in no order. Then one takes it over.
  void share(cell& c) {
    thread_list users;
    for (unsigned n = 2 + below(most_users_ - 1); n > 0; --n) {
      const unsigned user = user_of(c);
      if (std::count(users.begin(), users.end(), user) == 0) users.push_back(user);
    }
    if (one_in(3)) {
      flag({c.owner}, users);
    } else {
      for (const unsigned user : users) chain(c.owner, user);
    }

    const bool adds = !c.was_read && !c.where.is_byte && !one_in(3);
    if (adds) {
      append({action::add, users, c.where, addend});
      c.value += addend * static_cast<unsigned>(users.size());
    } else {
      for (const unsigned user : users) load(c, user);
    }

    c.owner = user_of(c);
    if (one_in(3)) {
      flag(users, {c.owner});
    } else {
      for (const unsigned user : users) chain(user, c.owner);
    }
    if (adds) load(c, c.owner);
    store(c);
  }

  void chain(unsigned from, unsigned to) {
    for (int between = 0; between < 2 && one_in(3); ++between) {
      const unsigned next = thread_near(one_in(2) ? from : to, false);
      link(std::exchange(from, next), next);
    }
    link(from, to);
  }

  void link(unsigned from, unsigned to) {
    if (from == to) return;
    if (made_.first_of_warp(from) == made_.first_of_warp(to) && !one_in(4)) return meet(from, to);
    if (const unsigned size = 64U << below(2);
        first_of_tile(from, size) == first_of_tile(to, size) && one_in(3))
      return meet_in_tile(from, size);
    if (made_.block_of(from) == made_.block_of(to) && one_in(2)) return barrier(from);
    if (one_in(12)) return append({action::grid_barrier, threads_from(0, made_.thread_count())});
    if (!one_in(6)) return flag({from}, {to});
    // One thread fences, and after a barrier another raises the flag.
    append({action::fence, {from}});
    barrier(from);
    append({action::exchanged_flag, {thread_near(from, true)}, {flags_++}, 1, {to}});
  }

  static thread_list threads_from(unsigned first, unsigned count) {
    thread_list all(count);
    std::iota(all.begin(), all.end(), first);
    return all;
  }

  void barrier(unsigned member) {
    append({action::barrier, threads_from(first_of_block(member), made_.block_size)});
  }

  void meet_in_tile(unsigned member, unsigned size) {
    const unsigned first = first_of_tile(member, size);
    const unsigned count = std::min(size, made_.block_size - first % made_.block_size);
    append({action::tile_sync, threads_from(first, count), {}, size});
  }

  void meet(unsigned a, unsigned b) {
    constexpr unsigned rarities[] = {1, 2,
                                     32};  // The whole warp, about half of it, or hardly any other lane.
    const unsigned rarity = rarities[below(std::size(rarities))];
    thread_list members;
    for (unsigned lane = 0; lane < warp_size(a); ++lane) {
      const unsigned thread = made_.first_of_warp(a) + lane;
      if (thread == a || thread == b || one_in(rarity)) members.push_back(thread);
    }
    append({one_in(3) ? action::shuffle : action::warp_sync, members});
  }

  void flag(const thread_list& raisers, const thread_list& waiters) {
    const auto are_near = [&](const thread_list& threads) {
      return std::all_of(threads.begin(), threads.end(), [&](unsigned thread) {
        return made_.block_of(thread) == made_.block_of(raisers[0]);
      });
    };
    const bool is_one_block = are_near(raisers) && are_near(waiters);
    constexpr action kinds[] = {action::volatile_flag, action::exchanged_flag, action::counter,
                                action::released_flag};
    const action kind = raisers.size() > 1 ? action::counter : kinds[below(std::size(kinds))];
    const action fence = is_one_block && one_in(2) ? action::block_fence : action::fence;

    if (kind != action::released_flag) {
      for (const unsigned raiser : raisers) append({fence, {raiser}});
    }
    append({kind,
            raisers,
            {flags_++, is_one_block && one_in(2)},
            static_cast<unsigned>(raisers.size()),
            waiters});
    // The writer's fence is enough.
    if (kind != action::released_flag && one_in(2)) append({fence, waiters});
  }

  std::mt19937 random_;
  unsigned most_users_;
  program made_;
  unsigned flags_ = 0;
  unsigned stores_ = 0;
};

}  // namespace race_model
