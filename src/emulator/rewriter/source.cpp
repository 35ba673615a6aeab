#include "rewriter/source.hpp"

#include <utility>

#include "rewriter/brackets.hpp"
#include "rewriter/line_markers.hpp"

namespace cuguard::detail::emulator {

source::source(std::string_view text) : text_(text), tokens_(tokenize(text)) {
  bracket_pairs pairs = pair_brackets(tokens_);
  partners_ = std::move(pairs.partners);
  if (pairs.unpaired) {
    const token bracket = tokens_[*pairs.unpaired];
    reject(*pairs.unpaired, "this '" + std::string(bracket.written) +
                                (bracket.opens() ? "' is never closed" : "' closes nothing"));
  }
}

std::size_t source::enclosing(std::size_t index) const noexcept {
  for (; index > 0; index = opener(index - 1)) {
    if ((*this)[index - 1].opens()) return index - 1;
  }
  return size();
}

std::size_t source::find(token_range range, std::initializer_list<std::string_view> texts) const noexcept {
  for (std::size_t i = range.begin; i < range.end; i = closer(i) + 1) {
    if ((*this)[i].is_any(texts)) return i;
  }
  return range.end;
}

bool source::mentions(token_range range, std::string_view text) const noexcept {
  while (!range.empty() && !(*this)[range.begin].is(text)) ++range.begin;
  return !range.empty();
}

std::vector<token_range> source::split(token_range range) const {
  std::vector<token_range> parts;
  while (range.begin < range.end) {
    parts.push_back({range.begin, find(range, {","})});
    range.begin = parts.back().end + 1;
  }
  return parts;
}

bool source::is_joined_to_previous(std::size_t index) const noexcept {
  return (*this)[index - 1].written.end() == (*this)[index].written.begin();
}

std::string source::spell(token_range range) const {
  std::string line;
  for (std::size_t i = range.begin; i < range.end; ++i)
    line.append(i == range.begin || is_joined_to_previous(i) ? "" : " ").append((*this)[i].written);
  return line;
}

source::edit& source::edit_of(std::size_t index) {
  return edits_.try_emplace(index, edit{"", std::string(tokens_.at(index).written), ""}).first->second;
}

void source::replace(std::size_t index, std::string text) { edit_of(index).text = std::move(text); }
void source::insert_before(std::size_t index, const std::string& text) { edit_of(index).before += text; }
void source::insert_after(std::size_t index, const std::string& text) { edit_of(index).after += text; }

std::string source::cut(token_range range) {
  std::string line;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    const edit removed = std::exchange(edit_of(i), {});
    if (i != range.begin && !is_joined_to_previous(i)) line += ' ';
    line.append(removed.before).append(removed.text).append(removed.after);
  }
  return line;
}

bool source::is_in_system_header(std::size_t index) const {
  return locate(text_, tokens_, index).is_in_system_header;
}

std::string source::diagnostic(std::size_t index, const char* severity, const std::string& message) const {
  const token_location at = locate(text_, tokens_, index);
  return at.file + ":" + std::to_string(at.line) + ": " + severity + ": cuguard emulator: " + message + "\n";
}

void source::reject(std::size_t index, const std::string& message) {
  errors_ += diagnostic(index, "error", message);
}

void source::warn(std::size_t index, const std::string& message) {
  if (!is_in_system_header(index)) warnings_ += diagnostic(index, "warning", message);
}

std::string source::edited() const {
  std::string result;
  const char* copied_to = text_.data();
  for (const auto& [index, change] : edits_) {
    const std::string_view original = tokens_[index].written;
    result.append(copied_to, original.cbegin())
        .append(change.before)
        .append(change.text)
        .append(change.after);
    copied_to = original.data() + original.size();
  }
  return result.append(copied_to, text_.data() + text_.size());
}

}  // namespace cuguard::detail::emulator
