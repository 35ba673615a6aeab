// Lays out a snapshot as NumPy lays out an array.
#include <cuguard/print.hpp>

#include <algorithm>
#include <sstream>

namespace cuguard::detail {
namespace {

/// The text of each element, in the format of `model`.
std::vector<std::string> format_elements(const snapshot& taken, element_writer write,
                                         const std::ostream& model) {
  std::ostringstream text;
  text.copyfmt(model);
  text.tie(nullptr);
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < taken.size(); ++i) {
    text.str("");
    text.width(model.width());
    if (taken.unwritten[i]) {
      text << '?';
    } else {
      write(text, taken.element_at(i));
    }
    cells.push_back(text.str());
  }
  return cells;
}

void align_right(std::vector<std::string>& cells) {
  std::size_t widest = 0;
  for (const std::string& cell : cells) widest = std::max(widest, cell.size());
  for (std::string& cell : cells) cell.insert(0, widest - cell.size(), ' ');
}

/// Appends one pair of brackets, and moves `cell` past the elements within them.
void append_axis(std::string& text, const snapshot& taken, std::size_t axis, const std::string*& cell) {
  const std::size_t inner_axes = taken.extents.size() - axis - 1;
  const std::string separator =
      inner_axes == 0 ? ", " : ',' + std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
  const bool skips = taken.skips_middle_of(axis);
  text += '[';
  for (std::size_t i = 0; i < (skips ? 2 * snapshot::edge : taken.extents[axis]); ++i) {
    if (i != 0) text += separator;
    if (skips && i == snapshot::edge) text += "..." + separator;
    if (inner_axes == 0) {
      text += *cell++;
    } else {
      append_axis(text, taken, axis + 1, cell);
    }
  }
  text += ']';
}

std::string lay_out(const snapshot& taken, element_writer write, const std::ostream& model) {
  if (!taken.absence.empty()) return taken.heading + ' ' + taken.absence;
  if (taken.size() == 0) return taken.heading + " []";

  std::vector<std::string> cells = format_elements(taken, write, model);
  const bool has_rows = taken.extents.size() > 1;
  if (has_rows) align_right(cells);
  std::string text = taken.heading + (has_rows ? '\n' : ' ');
  const std::string* cell = cells.data();
  append_axis(text, taken, 0, cell);
  if (std::find(taken.unwritten.begin(), taken.unwritten.end(), true) != taken.unwritten.end())
    text += " (? is unwritten)";
  return text;
}

}  // namespace

void write_bytes(std::ostream& out, const void* first, std::size_t bytes) {
  constexpr char digits[] = "0123456789abcdef";
  std::string text = "<";
  for (std::size_t i = 0; i < bytes; ++i) {
    const unsigned char byte = static_cast<const unsigned char*>(first)[i];
    if (i != 0) text += ' ';
    text += {digits[byte / 16], digits[byte % 16]};
  }
  out << text + '>';
}

void write_snapshot(std::ostream& out, const snapshot& taken, element_writer write) {
  const std::string text = lay_out(taken, write, out);
  out.width(0);
  out << text;
}

std::string snapshot_text(const snapshot& taken, element_writer write) {
  std::ostringstream model;
  model.imbue(std::locale::classic());
  return lay_out(taken, write, model);
}

}  // namespace cuguard::detail
