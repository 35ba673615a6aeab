#include "rewriter/line_markers.hpp"

#include <algorithm>
#include <charconv>

namespace cuguard::detail::emulator {
namespace {

std::size_t count_newlines(const char* begin, const char* end) {
  return static_cast<std::size_t>(std::count(begin, end, '\n'));
}

// g++ escapes quotes, backslashes and newlines. clang++ also writes bytes beyond ASCII in octal.
std::string unescaped(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '\\' || i + 1 == name.size()) {
      result += name[i];
      continue;
    }
    const std::string_view escape = name.substr(++i, 3);
    unsigned code = 0;
    if (std::from_chars(escape.begin(), escape.end(), code, 8).ptr == escape.end()) {
      result += static_cast<char>(code);
      i += escape.size() - 1;
    } else {
      result += name[i] == 'n' ? '\n' : name[i] == 't' ? '\t' : name[i];
    }
  }
  return result;
}

// A marker reads `# 12 "file.cu" 3`, where the flag 3 stands for a system header. It names the next line.
token_location read_marker(std::string_view marker, const char* position) {
  std::size_t number = 0;
  std::from_chars(marker.begin() + 2, marker.end(), number);
  const std::size_t first = marker.find('"') + 1;
  const std::size_t last = marker.rfind('"');
  return {unescaped(marker.substr(first, last - first)), number + count_newlines(marker.end(), position) - 1,
          marker.find('3', last) != std::string_view::npos};
}

}  // namespace

// Only the gaps between tokens are searched, since a raw string may hold what looks like a marker.
token_location locate(std::string_view text, const std::vector<token>& tokens, std::size_t index) {
  const char* const position = index < tokens.size() ? tokens[index].written.data() : text.end();
  for (std::size_t i = std::min(index + 1, tokens.size()); i-- > 0;) {
    const char* const start = i == 0 ? text.data() : tokens[i - 1].written.end();
    std::string_view gap(start, static_cast<std::size_t>(tokens[i].written.data() - start));
    for (std::size_t end = gap.rfind('\n'); end != std::string_view::npos;) {
      gap = gap.substr(0, end);
      end = gap.rfind('\n');
      const std::string_view line = gap.substr(end + 1);
      if (line.substr(0, 2) == "# ") return read_marker(line, position);
    }
  }
  return {"<input>", count_newlines(text.begin(), position) + 1, false};
}

}  // namespace cuguard::detail::emulator
