// The phrases that reports are built from.
#pragma once

#include "report/info.hpp"
#include "report/report.hpp"
#include "report/text.hpp"

namespace cuguard::detail {

std::string type_name(element type);
/// `1000 x float`.
std::string contents(word n, element type);
/// `"x"`, or `an unnamed buffer`.
std::string name_of(const buffer_info& buffer);
/// `"x" (1000 x float)`.
std::string subject(const buffer_info& buffer);
/// `argument 2 of kernel saxpy`, `the source of copy`.
std::string subject(const role& as);

std::string kernel_title(const std::string& mangled);
/// `saxpy.cu:14, kernel saxpy, 4 blocks of 256 threads, device 0`.
std::string summary(const launch_info& launch);
/// The same without the line.
std::string describe_launch(const launch_info& launch);

inline constexpr const char* stale_hint =
    "the view outlived its memory: keep the buffer alive, or take a new view after a resize";

/// Adds the lines that allocated the buffer and, if it has ended, that ended it.
void add_life(report& finding, const std::optional<buffer_info>& buffer);

}  // namespace cuguard::detail
