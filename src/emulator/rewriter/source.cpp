#include "rewriter/source.hpp"

#include <algorithm>

namespace cuguard::detail::emulator {
namespace {

bool opens(const token& t) { return t.is_any({"(", "[", "{"}); }
bool closes(const token& t) { return t.is_any({")", "]", "}"}); }

}  // namespace

// A `<` may also compare or shift. It counts as a bracket if it follows a word and a `>` matches it.
std::size_t source::closer(std::size_t index) const noexcept {
  const bool angle = tokens_[index].is("<");
  if (angle ? !(*this)[index - 1].is_word || (*this)[index + 1].is("<") : !opens(tokens_[index]))
    return index;
  for (std::size_t i = index + 1; i < size(); ++i) {
    const token& t = tokens_[i];
    if (closes(t)) return angle ? index : i;
    if (angle && t.is(">")) return i;
    if (angle && t.is(";")) break;
    if (angle || opens(t)) i = closer(i);
  }
  return index;
}

std::size_t source::opener(std::size_t index) const noexcept {
  const bool angle = (*this)[index].is(">");
  if (!angle && !closes((*this)[index])) return index;
  for (std::size_t i = index; i-- > 0;) {
    const token& t = tokens_[i];
    if (opens(t)) return angle ? index : i;
    if (angle && t.is("<") && closer(i) == index) return i;
    if (angle && t.is(";")) break;
    if (closes(t)) i = opener(i);
  }
  return index;
}

std::size_t source::find(token_range range, std::initializer_list<std::string_view> texts) const noexcept {
  for (std::size_t i = range.begin; i < range.end; i = closer(i) + 1) {
    if (tokens_[i].is_any(texts)) return i;
  }
  return range.end;
}

std::vector<token_range> source::split(token_range range) const {
  std::vector<token_range> parts;
  while (range.begin < range.end) {
    parts.push_back({range.begin, find(range, {","})});
    range.begin = parts.back().end + 1;
  }
  return parts;
}

std::string source::spell(token_range range) const {
  std::string line;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    const bool joined = i == range.begin || tokens_[i - 1].text.end() == tokens_[i].text.begin();
    line.append(joined ? "" : " ").append(tokens_[i].text);
  }
  return line;
}

source::edit& source::edit_of(std::size_t index) {
  return edits_.try_emplace(index, edit{"", std::string(tokens_.at(index).text), ""}).first->second;
}

void source::replace(std::size_t index, std::string text) { edit_of(index).text = std::move(text); }
void source::insert_before(std::size_t index, const std::string& text) { edit_of(index).before += text; }
void source::insert_after(std::size_t index, const std::string& text) { edit_of(index).after += text; }

// A line marker reads `# 12 "file.cu" 3`, where the flag 3 stands for a system header. This starts at the 12.
std::string_view source::since_line_marker(std::size_t index) const noexcept {
  const std::string_view before =
      text_.substr(0, static_cast<std::size_t>(tokens_[index].text.data() - text_.data()));
  const std::size_t marker = before.rfind("\n# ");
  return marker == std::string_view::npos ? std::string_view() : before.substr(marker + 3);
}

bool source::is_in_system_header(std::size_t index) const noexcept {
  const std::string_view since = since_line_marker(index);
  const std::string_view marker = since.substr(0, since.find('\n'));
  return marker.find('3', marker.rfind('"')) != std::string_view::npos;
}

std::string source::location_of(std::size_t index) const {
  const std::string_view since = since_line_marker(index);
  if (since.empty()) return "<input>";
  const std::string_view file = since.substr(since.find('"') + 1);
  const long line = std::stol(std::string(since.substr(0, since.find(' ')))) +
                    std::count(since.begin(), since.end(), '\n') - 1;
  return std::string(file.substr(0, file.find('"'))) + ":" + std::to_string(line);
}

void source::reject(std::size_t index, const std::string& message) {
  errors_ += location_of(index) + ": error: cuguard emulator: " + message + "\n";
}

std::string source::edited() const {
  std::string result;
  const char* copied_to = text_.data();
  for (const auto& [index, change] : edits_) {
    const std::string_view original = tokens_[index].text;
    result.append(copied_to, original.cbegin())
        .append(change.before)
        .append(change.text)
        .append(change.after);
    copied_to = original.data() + original.size();
  }
  return result.append(copied_to, text_.data() + text_.size());
}

}  // namespace cuguard::detail::emulator
