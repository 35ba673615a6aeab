// A file's name or a type's signature is a literal in the caller's module, which `dlclose` may unmap.
// Whatever outlives the call keeps these copies.
#pragma once

#include <cuguard/element.hpp>

#include <string_view>

namespace cuguard::detail {

/// A copy that lasts until the process ends, and is the same for equal texts. Empty if there is no memory.
const char* lasting(const char* literal) noexcept;

/// The same for text that is no literal.
const char* lasting_copy(std::string_view text);

inline site lasting(site at) noexcept { return {lasting(at.file), at.line}; }
inline element lasting(element type) noexcept { return {type.bytes, lasting(type.signature)}; }

/// Says that a module is being unloaded, so that another's literals may come to have its addresses.
void count_unloading() noexcept;

/// Grows with each such call.
unsigned unloadings() noexcept;

}  // namespace cuguard::detail
