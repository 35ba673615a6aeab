#include "report/phrases.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace cuguard::detail {
namespace {

void erase_all(std::string& text, std::string_view unwanted) {
  for (auto at = text.find(unwanted); at != std::string::npos; at = text.find(unwanted, at)) {
    text.erase(at, unwanted.size());
  }
}

std::string tidy_symbol(std::string text) {
  for (const char* noise :
       {"(anonymous namespace)::", "{anonymous}::", "<unnamed>::", "checks_on::", "checks_off::"}) {
    erase_all(text, noise);
  }
  return text;
}

std::string extents(dim3 d, const char* noun) {
  if (d.y == 1 && d.z == 1) return counted(d.x, noun);
  return cat(d.x, 'x', d.y, d.z != 1 ? cat('x', d.z) : "", ' ', noun, 's');
}

}  // namespace

// A signature ends in "T = float]". A kernel sends only what follows the equals sign.
std::string type_name(element type) {
  std::string_view text = type.signature;
  text.remove_prefix(text.rfind('=') + 1);
  if (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  if (!text.empty() && text.back() == ']') text.remove_suffix(1);
  return tidy_symbol(std::string(text));
}

std::string contents(word n, element type) { return cat(n, " x ", type_name(type)); }

std::string name_of(const buffer_info& buffer) {
  return buffer.name.empty() ? "an unnamed buffer" : in_quotes(buffer.name);
}

std::string subject(const buffer_info& buffer) {
  return cat(name_of(buffer), " (", buffer.has_rows() ? cat(buffer.rows, " x ") : "",
             contents(buffer.cols, buffer.type), ')');
}

std::string subject(const role& as) {
  if (as.kernel != nullptr) return cat("argument ", as.argument, " of ", kernel_title(*as.kernel));
  return as.of_call != nullptr ? cat(as.noun, " of ", as.of_call) : as.noun;
}

std::string kernel_title(const std::string& mangled) {
  if (mangled.empty()) return "a kernel";
  const std::unique_ptr<char, decltype(&std::free)> readable(
      mangled.rfind("_Z", 0) == 0 ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr,
      &std::free);
  if (readable == nullptr) return "kernel " + mangled;

  std::string name = tidy_symbol(readable.get());
  if (name.rfind("void ", 0) == 0) name.erase(0, 5);
  int depth = 0;
  for (std::size_t at = name.rfind(')') + 1; at-- > 0;) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return "kernel " + name.substr(0, at);
  }
  return "kernel " + name;
}

std::string summary(const launch_info& launch) { return place(launch.at) + ", " + describe_launch(launch); }

std::string describe_launch(const launch_info& launch) {
  return cat(kernel_title(*launch.kernel), ", ", extents(launch.grid, "block"), " of ",
             extents(launch.block, "thread"), ", device ", launch.device,
             launch.captured ? ", in a graph" : "");
}

void add_life(report& finding, const std::optional<buffer_info>& buffer) {
  if (!buffer) return;
  const bool in_standard_library = buffer->allocated.line != 0 && !is_users_line(buffer->allocated);
  finding.add(buffer->borrowed ? "borrowed" : "allocated",
              in_standard_library
                  ? "through the standard library; pass source_line::current() last to see your line"
                  : place(buffer->allocated));
  const std::string where = place(buffer->ended);
  switch (buffer->end) {
    case ending::none: break;
    case ending::destroyed: finding.add("freed", "by the buffer's destructor"); break;
    case ending::assigned:
      finding.add("freed", where.empty() ? "by an assignment" : "by assigning it the buffer from " + where);
      break;
    case ending::reset: finding.add("freed", where + ", by reset"); break;
    case ending::resized: finding.add("resized", where); break;
    case ending::released: finding.add("released", buffer->borrowed ? "" : where); break;
    case ending::copied_out: finding.add("freed", where + ", by release, which gave a copy"); break;
    case ending::device_reset: finding.add("freed", "by cudaDeviceReset"); break;
  }
}

}  // namespace cuguard::detail
