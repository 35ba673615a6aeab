// A kernel as one list of steps. Each thread runs those that name it, in the list's order, so none can wait
// for ever.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

namespace race_model {

constexpr unsigned lanes = 32;
constexpr unsigned most_cells = 4;
constexpr unsigned most_flags = 128;
constexpr unsigned most_accesses = 64;
/// Above any stored value, so that a store after the additions still changes the cell.
constexpr unsigned addend = 256;

enum class action : std::uint8_t {
  load,
  store,
  add,
  barrier,
  grid_barrier,
  tile_sync,
  warp_sync,
  shuffle,
  fence,
  block_fence,
  // In these, the step's threads raise a flag and its waiters spin on it.
  volatile_flag,
  exchanged_flag,
  counter,
  released_flag,
  relaxed_flag,
};

constexpr bool is_access(action what) { return what <= action::add; }
constexpr bool is_flag(action what) { return what >= action::volatile_flag; }

/// A cell or a flag. The cells that are bytes lie in one word.
struct place {
  unsigned index = 0;
  bool is_shared = false;
  bool is_byte = false;
};

/// Threads are numbered through the whole grid.
using thread_list = std::vector<unsigned>;

struct step {
  action what;
  thread_list threads;
  place where{};
  /// What a store writes, a load must see, or a flag must reach; or the size of a tile.
  unsigned value = 0;
  thread_list waiters{};
};

struct program {
  unsigned blocks = 0;
  unsigned block_size = 0;
  std::vector<step> steps;

  unsigned thread_count() const { return blocks * block_size; }
  unsigned block_of(unsigned thread) const { return thread / block_size; }
  unsigned lane_of(unsigned thread) const { return thread % block_size % lanes; }
  unsigned first_of_warp(unsigned thread) const { return thread - lane_of(thread); }
};

/// One line for each step, with threads as `block.thread`.
inline std::string listing(const program& p) {
  static const char* const names[] = {"load",         "store",         "add",           "barrier",
                                      "grid_barrier", "tile_sync",     "warp_sync",     "shuffle",
                                      "fence",        "block_fence",   "volatile_flag", "exchanged_flag",
                                      "counter",      "released_flag", "relaxed_flag"};
  std::ostringstream out;
  const auto print = [&](const thread_list& threads) {
    for (const unsigned thread : threads) out << ' ' << p.block_of(thread) << '.' << thread % p.block_size;
  };
  out << p.blocks << " blocks of " << p.block_size << " threads\n";
  for (const step& s : p.steps) {
    out << "  " << names[static_cast<int>(s.what)];
    if (is_access(s.what) || is_flag(s.what))
      out << (s.where.is_shared ? " shared" : " global") << (s.where.is_byte ? " byte " : " word ")
          << s.where.index;
    if (s.what == action::barrier) {
      out << " of block " << p.block_of(s.threads[0]);
    } else if (s.what != action::grid_barrier) {
      out << " by";
      print(s.threads);
    }
    if (!s.waiters.empty()) out << " for";
    print(s.waiters);
    out << '\n';
  }
  return out.str();
}

}  // namespace race_model
