// A line that a report must name ends in a mark, such as `// [store]`. Tests find its number by that mark.
#pragma once

#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>

namespace accesses {

/// `name.cu:12`, for the last line with that mark before line `limit`.
inline std::string marked_in(const std::string& file, const std::string& mark,
                             int limit = std::numeric_limits<int>::max()) {
  std::ifstream source(file);
  std::string text;
  int found = 0;
  for (int line = 1; line < limit && std::getline(source, text); ++line) {
    if (text.find("// [" + mark + "]") != std::string::npos) found = line;
  }
  if (found == 0) throw std::logic_error("no mark [" + mark + "] in " + file);
  return file.substr(file.rfind('/') + 1) + ":" + std::to_string(found);
}

/// The start of a report's labelled line, up to its text.
inline std::string label(std::string name) {
  name.resize(11, ' ');
  return "\n  " + name;
}

/// The nearest such mark above the caller.
inline std::string marked(const char* mark, const char* file = __builtin_FILE(),
                          int line = __builtin_LINE()) {
  return marked_in(file, mark, line);
}

/// `launched   name.cu:12`, for the nearest such mark above the caller.
inline std::string entry(const char* name, const char* mark, const char* file = __builtin_FILE(),
                         int line = __builtin_LINE()) {
  return label(name) + marked_in(file, mark, line);
}

}  // namespace accesses
