#include "checks/transfers.hpp"

#include "device/settings.hpp"
#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

void note_use(const work_origin& origin, const copied_rows& rows, bool is_written) {
  std::vector<used_bytes>* const used = bytes_of_running_work();
  if (!used || origin.by >= author::bookkeeping) return;
  // Pageable memory may be a staging copy, whose address means nothing.
  if (!region_table::instance().find(rows.first) &&
      !is_static_address(reinterpret_cast<const void*>(rows.first)))
    return;
  for (std::size_t row = 0; row < rows.height; ++row) {
    const std::uintptr_t begin = rows.first + row * rows.pitch;
    used->push_back({begin, begin + rows.width, is_written});
  }
}

void explain(finding found, const region* memory) {
  const user_lines lines = place_of_caller().lines();
  found.lines.push_back({"at", lines.text() + "; the call fails with cudaErrorInvalidValue"});
  if (memory) memory->add_life(found);
  deliver(std::move(found), lines.innermost());
}

bool wants_explanation() { return checks_are_on() && current_caller().by == author::program; }

}  // namespace

void explain_host_pointer(const char* side, const void* address) {
  if (!wants_explanation()) return;
  explain({mistake::host_pointer,
           false,
           text_of("wrong memory space: the ", side, " of a transfer should be device memory, but ", address,
                   " is the host's"),
           {},
           "are the arguments or the direction swapped, or is it &pointer in place of pointer?"},
          nullptr);
}

void explain_range(const void* address, std::size_t bytes) {
  if (!wants_explanation()) return;
  if (!address)
    return explain({mistake::null_pointer, false, "null pointer: a transfer of " + amount(bytes, "byte")},
                   nullptr);
  const auto memory = region_table::instance().nearest(reinterpret_cast<std::uintptr_t>(address));
  constexpr std::uintptr_t reach = 1 << 20;
  // A `__device__` variable has no region, and the nearest one has nothing to do with it.
  if (!memory ||
      reinterpret_cast<std::uintptr_t>(address) + reach - memory->begin > memory->bytes + 2 * reach)
    return explain({mistake::out_of_bounds, false,
                    text_of("out of bounds: a transfer of ", amount(bytes, "byte"),
                            " does not fit the memory at ", address)},
                   nullptr);
  const bool is_freed = memory->freed.has_value();
  finding found{is_freed ? mistake::use_after_free : mistake::out_of_bounds, false, {}};
  found.index = static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) - memory->begin);
  found.extent = memory->bytes;
  found.headline = text_of(is_freed ? "use after free" : "out of bounds", ": a transfer of ",
                           amount(bytes, "byte"), " at offset ", found.index, " of ", memory->title());
  explain(std::move(found), memory.get());
}

std::shared_ptr<const work_origin> origin_of_work(const char* title) {
  if (!checks_are_on()) return nullptr;
  return std::make_shared<work_origin>(work_origin{title, place_of_caller(), current_caller().by});
}

void note_set(const work_origin& origin, const copied_rows& to) {
  note_use(origin, to, true);
  const auto target = region_table::instance().find(to.first);
  if (!target) return;
  if (origin.by == author::poison) return target->written.forget(to.first - target->begin, to.width);
  for (std::size_t row = 0; row < to.height; ++row)
    target->written.set(to.first - target->begin + row * to.pitch, to.width, true);
}

void note_copy(const work_origin& origin, const copied_rows& to, const copied_rows& from, bool to_host) {
  note_use(origin, from, false);
  const auto source = region_table::instance().find(from.first);
  const auto target = region_table::instance().find(to.first);
  if (source && to_host && origin.by == author::program) check_download(*source, from, origin.queued);
  if (!source || !target || origin.by >= author::bookkeeping) return note_set(origin, to);
  note_use(origin, to, true);
  for (std::size_t row = 0; row < to.height; ++row) {
    target->written.copy(to.first - target->begin + row * to.pitch, source->written,
                         from.first - source->begin + row * from.pitch, to.width);
  }
}

}  // namespace cuguard::detail::emulator
