// The latest accesses to each word that a launch uses.
#pragma once

#include <array>
#include <vector>

#include "checks/access.hpp"
#include "checks/zeroed_array.hpp"

namespace cuguard::detail::emulator {

inline constexpr std::size_t history_word_bytes = 4;

/// A store that changes nothing counts among the reads.
struct word_history {
  access write;
  access read;
};

/// Accesses that a later one has displaced, though it was not ordered after them or used other bytes.
struct older_history {
  std::array<access, 3> writes;
  std::array<access, 3> reads;
};

/// Takes memory for a page when that is first used: 8 times its size, and 24 times more once threads share
/// one of its words.
class memory_history {
 public:
  static constexpr std::size_t page_words = 1024;
  using latest_page = std::array<word_history, page_words>;
  using older_page = std::array<older_history, page_words>;

  explicit memory_history(std::size_t bytes) : pages_(bytes / history_word_bytes / page_words + 2) {}
  memory_history(const memory_history&) = delete;
  memory_history& operator=(const memory_history&) = delete;
  ~memory_history();

  word_history& latest(std::size_t word) {
    latest_page* const found = pages_[word / page_words].latest;
    return (found ? *found : add_latest(word / page_words))[word % page_words];
  }

  older_history& older(std::size_t word) {
    older_page* const found = pages_[word / page_words].older;
    return (found ? *found : add_older(word / page_words))[word % page_words];
  }

  /// Like those two, but null where they would have to take memory.
  word_history* latest_if_kept(std::size_t word) const noexcept {
    latest_page* const found = pages_[word / page_words].latest;
    return found ? &(*found)[word % page_words] : nullptr;
  }

  older_history* older_if_kept(std::size_t word) const noexcept {
    older_page* const found = pages_[word / page_words].older;
    return found ? &(*found)[word % page_words] : nullptr;
  }

  /// The numbers of the pages that have been used, in no order.
  const std::vector<std::size_t>& used_pages() const noexcept { return used_; }

  /// Numbers that no block in any history has.
  static block_numbers reserve_blocks(std::uint64_t count);

 private:
  struct page {
    latest_page* latest;
    older_page* older;
  };

  latest_page& add_latest(std::size_t number);
  older_page& add_older(std::size_t number);

  zeroed_array<page> pages_;
  std::vector<std::size_t> used_;
};

}  // namespace cuguard::detail::emulator
