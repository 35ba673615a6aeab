#include "nvcc/words.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace cuguard::detail::emulator::nvcc {
namespace {

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || is_among(c, "+,-./:=@_");
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? "'\\''" : std::string(1, c);
  return result + "'";
}

}  // namespace

command_line split(std::string_view text, std::string_view separators, quotes treatment) {
  command_line words;
  std::string word;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (c == '\\' && (next == '"' || is_among(next, separators))) {
      if (next == '"' && treatment == quotes::kept) word += c;
      word += text[++i];
    } else if (c == '"') {
      is_quoted = !is_quoted;
      if (treatment == quotes::kept) word += c;
    } else if (is_quoted || !is_among(c, separators)) {
      word += c;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

std::string displayed(const command_line& command) {
  std::string text;
  for (const std::string& word : command) text += (text.empty() ? "" : " ") + quoted_for_shell(word);
  return text;
}

}  // namespace cuguard::detail::emulator::nvcc
