#include "checks/transferred.hpp"

#include "checks/shadow.hpp"
#include "memory/strided_copy.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

/// Whether the region is whole rows of a pitched buffer, so that only padding lies between them.
bool is_whole_rows(const region& r, std::size_t element_bytes) {
  const records_lock records;
  const record* const entry = records.find_live(r.id);
  return entry != nullptr && entry->info.has_rows() && r.pitch == entry->info.pitch &&
         r.cols * element_bytes == entry->info.cols * entry->info.type.bytes;
}

void mark_rows(const shadow& memory, const byte_rows& rows, const work_stream& stream) {
  const std::size_t first = rows.begin - address_of(memory.entry().info.data);
  const std::size_t count = (rows.end - rows.begin - rows.width) / rows.pitch + 1;
  // Rows that are `period` apart start at the same place within a word.
  const std::size_t period = word_bytes / std::gcd(rows.pitch, word_bytes);
  const std::size_t pitch = rows.pitch * period / word_bytes;
  for (std::size_t row = 0; row < std::min(period, count); ++row) {
    const std::size_t begin = first + row * rows.pitch;
    const std::size_t width = words_in(begin + rows.width) - begin / word_bytes;
    const std::size_t height = (count - row + period - 1) / period;
    check_cuda(width >= pitch
                   ? cudaMemsetAsync(memory.mark_at(begin), 1, (height - 1) * pitch + width, stream.handle())
                   : cudaMemset2DAsync(memory.mark_at(begin), pitch, 1, width, height, stream.handle()));
  }
}

bool is_in_whole_words(const layout& elements) {
  const auto is_whole = [](const layout::axis& a) { return a.stride % std::ptrdiff_t{word_bytes} == 0; };
  return (address_of(elements.first) | elements.element_bytes) % word_bytes == 0 &&
         std::all_of(elements.axes.begin(), elements.axes.end(), is_whole);
}

/// The elements of a use or, with `as_one`, all its bytes as a single element.
layout pieces_of(const use& u, bool as_one) {
  return as_one ? layout{u.range.data, u.range.extent_in_bytes(u.element_bytes), {}}
                : layout_of(u.range, u.element_bytes);
}

placed_layout marks_of(const shadow& memory, layout elements) {
  elements.first = memory.mark_at(memory.offset_of(elements.first));
  elements.element_bytes /= word_bytes;
  for (layout::axis& a : elements.axes) a.stride /= std::ptrdiff_t{word_bytes};
  return {std::move(elements), memory.home().device};
}

}  // namespace

std::size_t solid_bytes_of(const use& u) {
  if (u.range.size() == 0) return 0;
  const region slice = some_slice_of(u.range, u.element_bytes);
  const byte_rows rows = bytes_in(slice, u.element_bytes);
  if (u.range.is_strided() &&
      reinterpret_cast<std::byte*>(rows.end) != layout_of(u.range, u.element_bytes).end())
    return 0;
  if (!rows.has_gaps()) return rows.end - rows.begin;
  if (is_whole_rows(slice, u.element_bytes)) return slice.rows * slice.pitch;
  return slice.rows == 1 ? rows.width : 0;
}

void mark_written(const use& to, const work_stream& stream) {
  const auto memory = shadow::poisoned(to.range.id);
  if (!memory) return;
  for (const region& slice : slices_of(to.range, to.element_bytes)) {
    const auto tracked = shadow::tracked(to.range.id);
    if (const std::size_t bytes = solid_bytes_of({slice, to.element_bytes, true})) {
      const std::size_t begin = memory->offset_of(slice.data);
      if (tracked) tracked->mark(begin, begin + bytes, &stream);
      memory->verify(begin, begin + bytes);
    } else if (tracked && stream.captured()) {
      tracked->finish();  // A graph would keep the marks' address beyond their life.
    } else if (tracked) {
      mark_rows(*tracked, bytes_in(slice, to.element_bytes), stream);
    }
  }
}

void mark_copied(const use& to, const use& from, const work_stream& stream) {
  const auto destination = shadow::tracked(to.range.id);
  const auto source = destination ? shadow::tracked(from.range.id) : std::nullopt;
  if (!destination || !source || stream.captured()) return mark_written(to, stream);

  const auto is_one_run = [](const use& u) { return !u.range.is_strided() && solid_bytes_of(u) != 0; };
  const bool as_one = is_one_run(to) && is_one_run(from);
  const layout written = pieces_of(to, as_one);
  const layout read = pieces_of(from, as_one);
  if (written.element_bytes != read.element_bytes || !is_in_whole_words(written) || !is_in_whole_words(read))
    return mark_written(to, stream);

  check_cuda(enqueue_strided_copy(marks_of(*destination, written), marks_of(*source, read), stream));
  // What the host knew of the destination may no longer hold.
  const records_lock records;
  destination->state(records).marked.clear();
  destination->state(records).transferred.clear();
}

}  // namespace cuguard::detail
