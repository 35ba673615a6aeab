#include "checks/unwritten_reads.hpp"

#include "checks/unordered.hpp"

namespace cuguard::detail::emulator {
namespace {

std::uint32_t word_at(std::uintptr_t address) noexcept {
  std::uint32_t word = 0;
  std::memcpy(&word, reinterpret_cast<const void*>(address / 4 * 4), sizeof word);
  return word;
}

// Code without hooks, such as `sincosf`, writes unseen. So a byte must also hold what fresh memory does.
bool is_unwritten(const region& memory, std::uintptr_t address) noexcept {
  if (memory.written.has(address - memory.begin)) return false;
  const auto byte = *reinterpret_cast<const std::uint8_t*>(address);
  return byte == 0 || byte == static_cast<std::uint8_t>(shared_poison >> 8 * (address % 4));
}

}  // namespace

void unwritten_read_check::examine(const used_range& range, std::uintptr_t address, std::size_t bytes,
                                   const access& made) {
  for (std::uintptr_t each = address; each < address + bytes; ++each) {
    if (range.allocation ? !is_unwritten(*range.allocation, each) : !is_poison(each)) return;
  }
  const std::size_t offset = address - range.begin;
  if (range.allocation && range.allocation->written.looks_like_narrow_padding(offset)) return;
  has_read_shared_ |= !range.allocation;
  by_site_.try_emplace(made.site, read{culprits(made), &range, offset, bytes})
      .first->second.threads.add(made);
}

// The poison survives arithmetic as the payload of a NaN, also from float to double and back.
bool unwritten_read_check::holds_garbage(std::uintptr_t address, std::size_t bytes) noexcept {
  constexpr std::uint32_t magnitude = 0x7FFF'FFFF;
  constexpr std::uint32_t as_double = 0x7FFF'5FF8;
  constexpr std::uint32_t as_float = 0x7FD7'FE2F;
  constexpr std::uint32_t plain_nan = 0x7FC0'0000;
  for (std::uintptr_t each = address; each < address + bytes; each += 4) {
    const std::uint32_t bits = word_at(each) & magnitude;
    if (bits == (shared_poison & magnitude) || bits == as_double || bits == as_float || bits == plain_nan)
      return true;
  }
  return false;
}

void unwritten_read_check::report(const launch_facts& launch, bool has_faulted) const {
  for (const auto& [site, each] : by_site_) {
    const access& made = each.threads.first();
    const bool is_shared = !each.range->allocation;
    if (is_shared && !made.has(trait::atomic) && !has_stored_garbage_ && !has_faulted) continue;
    finding found{
        mistake::uninitialized,
        false,
        text_of("uninitialized: ", made.has(trait::atomic) ? "atomic update" : "read", " of ",
                amount(each.bytes, "byte"), " at offset ", each.offset, " of ", each.range->title(),
                ", which nothing wrote"),
        {{"at", launch.where(made) +
                    (each.threads.count() > 1 ? text_of("; ", each.threads.count(), " threads") : "")},
         {"launched", launch.summary()}},
        is_shared ? "a block finds garbage in shared memory; here that is a NaN or a large negative number"
                  : "on a card, fresh memory holds whatever was there before"};
    found.index = static_cast<std::ptrdiff_t>(each.offset);
    found.extent = each.range->bytes;
    each.range->add_life(found);
    deliver_unless_unordered(std::move(found), launch.lines_of(made).innermost(),
                             each.range->begin + each.offset);
  }
}

void check_download(const region& source, const copied_rows& rows, const host_place& copied) {
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t row = 0; row < rows.height && !source.written.are_all(); ++row) {
    const std::size_t begin = rows.first - source.begin + row * rows.pitch;
    const std::size_t end = begin + rows.width;
    for (std::size_t at = source.written.next_unwritten(begin, end); at < end;
         at = source.written.next_unwritten(at + 1, end)) {
      const std::uint32_t word = word_at(source.begin + at);
      const bool was_written_unseen = word != 0 && word != shared_poison && !source.written.has(at / 4 * 4);
      if (was_written_unseen || !is_unwritten(source, source.begin + at) ||
          source.written.looks_like_padding(at))
        continue;
      if (count++ == 0) first = at;
    }
  }
  if (count == 0) return;
  const user_lines lines = copied.lines();
  finding found{mistake::uninitialized,
                false,
                text_of("uninitialized: a copy to the host reads ", amount(count, "byte"),
                        " that nothing wrote, from offset ", first, " of ", source.title()),
                {{"at", lines.text()}},
                "did the kernel run, and does its grid cover all elements?"};
  found.index = static_cast<std::ptrdiff_t>(first);
  found.extent = source.bytes;
  source.add_life(found);
  deliver_unless_unordered(std::move(found), lines.innermost(), source.begin + first);
}

}  // namespace cuguard::detail::emulator
