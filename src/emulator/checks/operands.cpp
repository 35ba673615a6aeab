#include "checks/operands.hpp"

#include <algorithm>

namespace cuguard::detail::emulator {

template <class Describe>
void operand_check::note(const access& made, Describe describe) {
  auto found = by_site_.find(made.site);
  if (found == by_site_.end()) found = by_site_.try_emplace(made.site, culprits(made), describe()).first;
  found->second.first.add(made);
}

void operand_check::note_index(const access& made, const char* array, std::ptrdiff_t index,
                               std::size_t extent) {
  note(made, [&] {
    finding found{mistake::out_of_bounds,
                  false,
                  text_of("out of bounds: index ", index, " on an axis of ", amount(extent, "element"),
                          ", in ", *array == '\'' ? array : text_of("the array \"", array, '"')),
                  {},
                  "the access stays inside the whole object, and reaches another row or member"};
    found.index = index;
    found.extent = extent;
    return found;
  });
}

void operand_check::note_shift(const access& made, std::ptrdiff_t count, unsigned width) {
  note(made, [&] {
    finding found{mistake::wide_shift,
                  false,
                  text_of("wide shift: a value of ", width, " bits is shifted by ", count),
                  {},
                  "C++ leaves this undefined: a card shifts all bits out, and the emulator may not"};
    found.index = count;
    found.extent = width;
    return found;
  });
}

void operand_check::report(const launch_facts& launch, const std::vector<access>& faults) const {
  for (const auto& [site, noted] : by_site_) {
    const auto& [threads, described] = noted;
    const user_lines lines = launch.lines_of(threads.first());
    const auto is_here = [&](const access& fault) { return launch.lines_of(fault).text() == lines.text(); };
    if (described.kind == mistake::out_of_bounds && std::any_of(faults.begin(), faults.end(), is_here))
      continue;
    finding found = described;
    found.lines = {{"at", launch.where(threads.first()) +
                              (threads.count() > 1 ? text_of("; ", threads.count(), " threads") : "")},
                   {"launched", launch.summary()}};
    deliver(std::move(found), lines.innermost());
  }
}

}  // namespace cuguard::detail::emulator
