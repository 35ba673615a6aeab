// The phrases that reports are built from.
#pragma once

#include "report.hpp"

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

/// `saxpy.cu:6`, or nothing if the line is not known.
std::string place(site at);
/// In quotes, with control characters escaped so that they cannot break a report's lines.
std::string in_quotes(std::string_view text);
std::string number(count n);
/// `1 block`, `4 blocks`.
std::string counted(word n, const char* noun);
/// `4000 bytes`, `1048576 bytes (1.0 MiB)`.
std::string in_bytes(std::size_t bytes);

std::string type_name(element type);
/// `1000 x float`.
std::string contents(word n, element type);
/// `"x"`, or `an unnamed buffer`.
std::string name_of(const buffer_facts& buffer);
/// `"x" (1000 x float)`.
std::string subject(const buffer_facts& buffer);
/// `argument 2 of kernel saxpy`, `the source of copy`.
std::string subject(const role& as);

std::string kernel_title(const std::string& mangled);
/// `saxpy.cu:14, kernel saxpy, 4 blocks of 256 threads, device 0`.
std::string summary(const launch_facts& launch);
/// The same without the line.
std::string describe_launch(const launch_facts& launch);

/// The headline and the hint for an access, and where its view lies in its buffer. These are in access.cpp.
report begin_report(const failed_access& access);
std::string position_in_buffer(const failed_access& access);

inline constexpr const char* stale_hint =
    "the view outlived its memory: keep the buffer alive, or take a new view after a resize";

/// Adds the lines that allocated the buffer and, if it has ended, that ended it.
void add_life(report& finding, const std::optional<buffer_facts>& buffer);

}  // namespace cuguard::detail
