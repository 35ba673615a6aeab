#include "checks/strays.hpp"

#include <algorithm>
#include <set>

namespace cuguard::detail::emulator {
namespace {

constexpr std::uintptr_t null_reach = std::uintptr_t{1} << 24;
constexpr std::size_t certain_reach = std::size_t{1} << 28;
constexpr std::size_t most_other_lines = 32;

std::string action(const access& made, std::size_t bytes) {
  return text_of(made.has(trait::atomic) ? "atomic access" : made.verb(), " of ", amount(bytes, "byte"));
}

finding describe_near(const std::string& what, std::ptrdiff_t offset, const used_range& meant) {
  const bool is_gone = meant.allocation && meant.allocation->is_gone;
  const std::string place = text_of(what, " at offset ", offset, " of ", meant.title());
  finding found{mistake::out_of_bounds, true, "out of bounds: " + place};
  found.index = offset;
  found.extent = meant.allocation ? meant.allocation->bytes : meant.bytes;
  if (is_gone) {
    found.kind = mistake::use_after_free;
    found.headline = "use after free: " + place;
  } else if (!meant.allocation || !meant.allocation->name.empty()) {
    found.headline += ", which has " + amount(meant.bytes, "byte");
  }
  if (meant.kind == range_kind::shared && meant.is_poisoned && !meant.name)
    found.hint = "the third argument of the launch gives its size, in bytes";
  const std::size_t distance = offset < 0
                                   ? 0 - static_cast<std::size_t>(offset)
                                   : std::max(static_cast<std::size_t>(offset), found.extent) - found.extent;
  if (meant.allocation && distance > certain_reach)
    found.hint =
        "the address is far from every allocation, so the one that is named is only the nearest, or the "
        "line's last";
  return found;
}

finding describe_far(const std::string& what, std::uintptr_t address) {
  if (address + null_reach < 2 * null_reach) {
    return {
        mistake::null_pointer,
        true,
        text_of("null pointer: ", what, " at offset ", static_cast<std::ptrdiff_t>(address), " from null"),
        {},
        "was the pointer allocated, and did the allocation succeed?"};
  }
  return {mistake::host_pointer,
          true,
          text_of("wrong memory space: ", what, " at ", reinterpret_cast<const void*>(address),
                  ", which is not device memory"),
          {},
          "a pointer to host memory, or one that was never set? Copy the data to the device first"};
}

}  // namespace

template <class Describe>
void stray_check::note(const access& made, const used_range* meant, const char* unit, std::ptrdiff_t position,
                       Describe describe) {
  const auto [entry, is_new] = positions_.try_emplace({made.site, meant, unit}, strays_.size());
  if (is_new) strays_.push_back({culprits(made), describe(), meant, unit, position, position});
  stray& same = strays_[entry->second];
  same.threads.add(made);
  same.lowest = std::min(same.lowest, position);
  same.highest = std::max(same.highest, position);
}

void stray_check::note_access(const access& made, std::uintptr_t address, std::size_t bytes,
                              const used_range* meant) {
  if (!meant)
    return note(made, nullptr, nullptr, 0, [&] { return describe_far(action(made, bytes), address); });
  const auto offset = static_cast<std::ptrdiff_t>(address - meant->begin);
  note(made, meant, "offsets", offset, [&] { return describe_near(action(made, bytes), offset, *meant); });
}

void stray_check::note_misaligned(const access& made, std::uintptr_t address, std::size_t alignment,
                                  const used_range* within) {
  note(made, within, nullptr, 0, [&] {
    const std::string place = within
                                  ? text_of("offset ", static_cast<std::ptrdiff_t>(address - within->begin),
                                            " of ", within->title())
                                  : text_of(reinterpret_cast<const void*>(address));
    return finding{
        mistake::misaligned, true,
        text_of("misaligned: an access at ", place, " needs an alignment of ", alignment, " bytes")};
  });
}

void stray_check::note_element(const access& made, const char* array, std::ptrdiff_t element,
                               std::size_t elements) {
  note(made, nullptr, "elements", element, [&] {
    finding found{
        mistake::out_of_bounds, true,
        text_of("out of bounds: element ", element, " of the array \"", array, "\", which has ", elements)};
    found.index = element;
    found.extent = elements;
    return found;
  });
}

std::vector<access> stray_check::places() const {
  std::vector<access> all;
  all.reserve(strays_.size());
  for (const stray& each : strays_) all.push_back(each.threads.first());
  return all;
}

std::string stray_check::tally(const stray& each) {
  const bool has_span = each.unit && each.lowest != each.highest;
  if (each.threads.count() == 1 && !has_span) return {};
  return text_of("; ", amount(each.threads.count(), "thread"), " failed",
                 has_span ? text_of(", at ", each.unit, ' ', each.lowest, " to ", each.highest) : "");
}

void stray_check::report(const launch_facts& launch) const {
  if (strays_.empty()) return;
  const stray& first = strays_.front();
  finding found = first.described;
  found.lines.push_back({"at", launch.where(first.threads.first()) + tally(first)});
  found.lines.push_back({"launched", launch.summary()});
  if (first.meant) first.meant->add_life(found);

  std::set<std::pair<std::string, const used_range*>> listed;
  for (const stray& each : strays_) {
    const std::string lines = launch.lines_of(each.threads.first()).text();
    if (!listed.emplace(lines, each.meant).second || &each == &first) continue;
    if (listed.size() <= most_other_lines + 1)
      found.lines.push_back({"also", lines + ": " + each.described.headline + tally(each)});
  }
  if (listed.size() > most_other_lines + 1)
    found.lines.push_back({"also", amount(listed.size() - most_other_lines - 1, "more line")});
  deliver(std::move(found), launch.lines_of(first.threads.first()).innermost());
}

}  // namespace cuguard::detail::emulator
