// Numbers, lines and names as text.
#pragma once

#include <cuguard/detail/site.hpp>

#include <locale>
#include <sstream>

namespace cuguard::detail {

template <class... Parts>
std::string cat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// False if it is not known, or is the standard library's, as when `emplace_back` makes a buffer.
bool is_users_line(site at);
/// `saxpy.cu:6`, or nothing if it is no line of the user's.
std::string place(site at);
/// In quotes, with control characters escaped so that they cannot break a report's lines.
std::string in_quotes(std::string_view text);
std::string number(count n);
/// `1 block`, `4 blocks`.
std::string counted(std::size_t n, const char* noun);
/// `4000 bytes`, `1048576 bytes (1.0 MiB)`.
std::string in_bytes(std::size_t bytes);

}  // namespace cuguard::detail
