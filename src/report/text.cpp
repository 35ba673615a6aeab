#include "report/text.hpp"

#include <iomanip>

namespace cuguard::detail {

bool is_users_line(site at) {
  // libstdc++ and libc++ both keep their headers under this path.
  return at.file != nullptr && at.line != 0 &&
         std::string_view(at.file).find("include/c++/") == std::string_view::npos;
}

std::string place(site at) {
  if (!is_users_line(at)) return {};
  const std::string_view path = at.file;
  return cat(path.substr(path.rfind('/') + 1), ':', at.line);
}

std::string in_quotes(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (code < ' ' || code == 0x7F) {
      result += cat("\\x", digits[code / 16U], digits[code % 16U]);
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string number(count n) { return n.negative ? cat(static_cast<std::ptrdiff_t>(n.bits)) : cat(n.bits); }

std::string counted(std::size_t n, const char* noun) { return cat(n, ' ', noun, n == 1 ? "" : "s"); }

std::string in_bytes(std::size_t bytes) {
  auto scaled = static_cast<double>(bytes) / (1 << 20);
  if (scaled < 1) return counted(bytes, "byte");
  const char* prefix = "MGTPE";
  for (; scaled >= 1024; ++prefix) scaled /= 1024;
  return cat(bytes, " bytes (", std::fixed, std::setprecision(1), scaled, ' ', *prefix, "iB)");
}

}  // namespace cuguard::detail
