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

}  // namespace

std::shared_ptr<const work_origin> origin_of_work(const char* title) {
  if (!checks_are_on()) return nullptr;
  return std::make_shared<work_origin>(work_origin{title, place_of_caller(), current_caller().by});
}

void note_set(const work_origin& origin, const copied_rows& to) {
  note_use(origin, to, true);
  const auto target = region_table::instance().find(to.first);
  if (!target || origin.by == author::poison) return;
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
