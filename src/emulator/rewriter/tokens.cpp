#include "rewriter/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

namespace cuguard::detail::emulator {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  const auto code = static_cast<unsigned char>(c);
  return std::isalnum(code) != 0 || c == '_' || c == '$' || code >= 0x80;
}

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

// Each of these returns the length of what `text` starts with.

std::size_t through(std::string_view text, std::string_view terminator) {
  const std::size_t found = text.find(terminator, 1);
  return found == std::string_view::npos ? text.size() : found + terminator.size();
}

std::size_t ignored_length(std::string_view text) {
  if (std::isspace(static_cast<unsigned char>(text[0])) != 0) return 1;
  if (text[0] == '#' || starts_with(text, "//")) return through(text, "\n");
  return starts_with(text, "/*") ? 1 + through(text.substr(1), "*/") : 0;
}

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_word_character) -
                                  text.begin());
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() &&
         (is_word_character(text[length]) || text[length] == '.' || text[length] == '\'')) {
    ++length;
  }
  return length;
}

// A quote that nothing closes reaches to the end of its line, as it does for the compiler.
std::size_t quoted_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != text[0] && text[length] != '\n')
    length += text[length] == '\\' ? 2U : 1U;
  return std::min(length + 1, text.size());
}

std::size_t raw_string_length(std::string_view text) {
  return through(text, ")" + std::string(text.substr(1, text.find('(') - 1)) + '"');
}

token first_punctuation(std::string_view text) {
  // In `vector<::name>` the `<:` is no digraph.
  if (starts_with(text, "<::") && !starts_with(text, "<:::") && !starts_with(text, "<::>"))
    return {text.substr(0, 1)};
  constexpr std::pair<std::string_view, std::string_view> digraphs[] = {
      {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"}};
  for (const auto& [digraph, meaning] : digraphs) {
    if (starts_with(text, digraph)) return {meaning, false, text.substr(0, digraph.size())};
  }
  for (const std::string_view compound :
       {"...", "<<=", ">>=", "<=>", "::", "->", "--", "==", "!=", "<=", ">="}) {
    if (starts_with(text, compound)) return {text.substr(0, compound.size())};
  }
  return {text.substr(0, 1)};
}

token first_token(std::string_view text) {
  if (is_digit(text[0])) return {text.substr(0, number_length(text))};
  if (text[0] == '"' || text[0] == '\'') return {text.substr(0, quoted_length(text))};
  if (is_word_character(text[0])) {
    const token word{text.substr(0, word_length(text)), true};
    const std::string_view rest = text.substr(word.text.size());
    if (word.is("bitand")) return {"&", false, word.text};
    if (!starts_with(rest, "\"") || !word.is_any({"R", "LR", "uR", "UR", "u8R"})) return word;
    return {text.substr(0, word.text.size() + raw_string_length(rest))};
  }
  return first_punctuation(text);
}

}  // namespace

bool token::is_any(std::initializer_list<std::string_view> others) const noexcept {
  return std::find(others.begin(), others.end(), text) != others.end();
}

bool token::is_literal() const noexcept {
  return !text.empty() && (is_digit(text[0]) || text.back() == '"' || text.back() == '\'');
}

bool token::is_fundamental_type() const noexcept {
  return is_any({"void", "bool", "char", "wchar_t", "char8_t", "char16_t", "char32_t", "short", "int", "long",
                 "signed", "unsigned", "float", "double", "auto", "__int128", "_Complex", "__complex__"});
}

std::vector<token> tokenize(std::string_view source) {
  std::vector<token> tokens;
  while (!source.empty()) {
    std::size_t length = ignored_length(source);
    if (length == 0) length = tokens.emplace_back(first_token(source)).written.size();
    source.remove_prefix(length);
  }
  return tokens;
}

}  // namespace cuguard::detail::emulator
