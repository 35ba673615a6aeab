// Follows the threads of one launch, and hands what they do to each check.
#pragma once

#include "checks/barriers.hpp"
#include "checks/operands.hpp"
#include "checks/races.hpp"
#include "checks/strays.hpp"
#include "checks/unordered.hpp"
#include "checks/unwritten_reads.hpp"
#include "device/observer.hpp"

namespace cuguard::detail::emulator {

class launch_watch final : public kernel_observer {
 public:
  launch_watch(const kernel_call& call, int device, host_place launched, machine_memory memory);

  /// Each turn of the kernel lies between these two.
  void begin_turn() noexcept;
  void end_turn() noexcept;
  /// Reports all findings. Returns what a card would, given how the kernel ended here.
  cudaError_t finish(cudaError_t status);

  // The rest is for the running thread. `from` is the return address of the hook.

  bool is_on_own_stack(std::uintptr_t address) const noexcept {
    return address - stack_bottom_ < worker_stack_bytes;
  }

  /// `load` and `store` for the usual case: plain and of one whole word, at a place that has been seen
  /// before. They return false in any other.
  [[gnu::always_inline]] bool load_word_quickly(std::uintptr_t address, const void* from) noexcept {
    const recent_site& site = recent_at(from);
    return pending_.bytes == 0 && knows_word(site, address, from) &&
           !unwritten_read_check::may_be_unwritten(*site.range, address) &&
           races_.note_quickly<0>(*site.range, word_number(*site.range, address), site.path, rank_,
                                  block_->order);
  }

  [[gnu::always_inline]] bool store_word_quickly(std::uintptr_t address, const void* from) noexcept {
    const recent_site& site = recent_at(from);
    if (pending_.bytes != 0 || !knows_word(site, address, from)) return false;
    std::memcpy(old_value_.data(), reinterpret_cast<const void*>(address), history_word_bytes);
    pending_ = {site.range, address, history_word_bytes, site.path, trait::store, false};
    return true;
  }

  [[gnu::always_inline]] void load(std::uintptr_t address, std::size_t bytes, unsigned traits,
                                   const void* from) {
    if (pending_.bytes != 0 && !is_source_of_pending_store(address, bytes)) settle_store();
    const recent_site* const site = find(address, bytes, traits, from);
    if (!site) return;
    used_range& range = *site->range;
    const access made = now(site->path, traits);
    unwritten_.note_read(range, address, bytes, made);
    if ((traits & trait::coherent) != 0) acquire(range, address, traits);
    for_each_word(range, address, bytes, made,
                  [&](std::size_t word, const access& part, std::size_t, std::size_t length) {
                    if (traits != 0 || length != history_word_bytes ||
                        !races_.note_quickly<0>(range, word, site->path, rank_, block_->order))
                      races_.note(range, word, part, block_->order, thread_->has_waited);
                  });
  }

  /// The hook comes before the store, whose value is known only at the thread's next step.
  [[gnu::always_inline]] void store(std::uintptr_t address, std::size_t bytes, unsigned traits,
                                    const void* from) {
    if (pending_.bytes != 0) settle_store();
    const recent_site* const site = find(address, bytes, traits, from);
    if (!site) return;
    if (bytes > old_value_.size()) old_value_.resize(bytes);
    std::memcpy(old_value_.data(), reinterpret_cast<const void*>(address), bytes);
    pending_ = {site->range, address, bytes, site->path, traits, false};
  }

  /// An atomic store that also sees what was published to its address.
  void exchange(std::uintptr_t address, std::size_t bytes, const void* from);

  void enter_function(const void* from) {
    if (++thread_->depth <= deepest_call) thread_->path = paths_.extend(thread_->path, from);
  }
  void leave_function() noexcept {
    if (thread_->depth-- <= deepest_call) thread_->path = paths_.caller_of(thread_->path);
  }

  void fence(fence_scope scope);
  void stray_element(const char* array, std::ptrdiff_t element, std::size_t elements, const void* from);
  void stray_axis(const char* array, std::ptrdiff_t index, std::size_t extent, const void* from);
  void wide_shift(std::ptrdiff_t count, unsigned width, const void* from);
  /// Ends the thread, unless the memory is its own, which the compiler for a card would have aligned.
  void misaligned(std::uintptr_t address, std::size_t alignment, const void* from);
  /// See <cuguard/emulator/watching.hpp>.
  void note_failing_thread() noexcept;
  void allow_host_memory() noexcept { addresses_.allow_host_memory(); }

 private:
  // Deeper calls are not told apart, or a recursion would have no end of paths.
  static constexpr unsigned deepest_call = 16;

  struct thread_state {
    call_path path = 0;
    unsigned depth = 0;
    bool has_waited = false;
    bool is_failing = false;
    /// The latest first.
    std::array<std::uintptr_t, 3> volatile_loads{};
  };

  struct block_state {
    block_order order;
    std::vector<thread_state> threads;
    std::optional<access> first_at_barrier;
    /// Of its shared memory, while another block runs.
    std::map<const used_range*, std::unique_ptr<memory_history>> histories;
  };

  /// What an instruction used last, which it nearly always uses again.
  struct recent_site {
    const void* from;
    call_path caller;
    call_path path;
    used_range* range;
  };

  struct pending_store {
    used_range* range;
    std::uintptr_t address;
    std::size_t bytes;
    call_path site;
    unsigned traits;
    bool has_source;
  };

  void block_runs(const block& running, bool is_new) noexcept override;
  void thread_starts(const fiber& stack) noexcept override;
  void thread_resumes(const fiber& stack) noexcept override;
  void thread_stops() noexcept override;
  void thread_reaches_barrier(const void* return_address) noexcept override;
  void barrier_opens() noexcept override;
  void lanes_meet(unsigned warp, unsigned mask) noexcept override;
  void warps_meet(unsigned first, unsigned count) noexcept override;
  void grid_barrier_opens() noexcept override;

  access now(call_path site, unsigned traits) const noexcept {
    return {
        block_->order.now(), block_->order.number(), site, rank_, static_cast<std::uint8_t>(traits), 0, 0, 0};
  }
  access now_at(const void* from) { return now(paths_.extend(thread_->path, from), 0); }

  recent_site& recent_at(const void* from) noexcept {
    return recent_[call_paths::hash(thread_->path, from) % recent_.size()];
  }

  bool knows_word(const recent_site& site, std::uintptr_t address, const void* from) const noexcept {
    return site.from == from && site.caller == thread_->path && address % history_word_bytes == 0 &&
           site.range->holds(address, history_word_bytes) && site.range->history;
  }

  static std::size_t word_number(const used_range& range, std::uintptr_t address) noexcept {
    return address / history_word_bytes - range.begin / history_word_bytes;
  }

  /// Null if there is nothing more to check.
  [[gnu::always_inline]] const recent_site* find(std::uintptr_t address, std::size_t bytes, unsigned traits,
                                                 const void* from) {
    recent_site& site = recent_at(from);
    const bool is_known =
        site.from == from && site.caller == thread_->path && site.range->holds(address, bytes);
    if (!is_known && !look_up(site, address, bytes, traits, from)) return nullptr;
    return site.range->history ? &site : nullptr;
  }

  /// `visit` gets the word's number, the access to it, and the offset and length of that part of the whole.
  template <class Visit>
  [[gnu::always_inline]] static void for_each_word(const used_range& range, std::uintptr_t address,
                                                   std::size_t bytes, access made, Visit visit) {
    const std::size_t first = word_number(range, address);
    for (std::size_t word = first, done = 0; done < bytes; ++word) {
      const std::size_t skipped = (address + done) % history_word_bytes;
      const std::size_t length = std::min(bytes - done, history_word_bytes - skipped);
      made.bytes = ((1U << length) - 1) << skipped & 0xF;
      visit(word, made, std::exchange(done, done + length), length);
    }
  }

  bool look_up(recent_site& site, std::uintptr_t address, std::size_t bytes, unsigned traits,
               const void* from);
  [[noreturn]] void end_thread(cudaError_t on_a_card);
  bool is_source_of_pending_store(std::uintptr_t address, std::size_t bytes) noexcept {
    // For `a = b` of structs, g++ calls the hook for `a`, then that for `b`, and then copies.
    return bytes == pending_.bytes && address != pending_.address &&
           !std::exchange(pending_.has_source, true) &&
           std::memcmp(old_value_.data(), reinterpret_cast<const void*>(pending_.address), bytes) == 0;
  }
  void settle_store();
  bool settle_words_quickly(bool is_first) noexcept;
  void acquire(const used_range& range, std::uintptr_t address, unsigned traits);
  std::pair<std::uintptr_t, std::uint32_t> flag_key(const used_range& range,
                                                    std::uintptr_t address) const noexcept;
  void switch_to(block_state& next);
  void list_used_bytes(std::vector<used_bytes>& used);

  call_paths& paths_ = call_paths::all();
  block_state* block_ = nullptr;
  thread_state* thread_ = nullptr;
  std::uint16_t rank_ = 0;
  std::uintptr_t stack_bottom_ = 0;
  pending_store pending_{};
  std::vector<std::byte> old_value_ = std::vector<std::byte>(16);
  std::array<recent_site, 1024> recent_{};

  launch_facts launch_;
  address_map addresses_;
  std::map<const block*, block_state> blocks_;
  std::map<std::pair<std::uintptr_t, std::uint32_t>, flag_word> flags_;
  bool has_ended_thread_ = false;
  cudaError_t status_on_a_card_ = cudaSuccess;

  stray_check strays_;
  operand_check operands_;
  barrier_check barriers_;
  race_check races_;
  unwritten_read_check unwritten_;
};

}  // namespace cuguard::detail::emulator
