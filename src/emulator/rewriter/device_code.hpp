#pragma once

#include <set>

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// The definition of a function or lambda that is marked `__global__` or `__device__`.
struct device_function {
  /// From the marker up to the body, so with the parameters.
  token_range head;
  /// With its braces.
  token_range body;
  /// Whether it is also marked `__host__`.
  bool is_for_host_too;
};

/// The brace that opens the body of the function with a token at `marker`, or a token that shows it to have
/// none.
std::size_t body_after(const source& code, std::size_t marker);

/// An explicit specialisation of a kernel is one even without `__global__`. Returns the token after the
/// `template <>` of each such.
std::set<std::size_t> find_unmarked_kernels(const source& code);

/// In the order of the file. Those that lie inside another are part of it, and are not listed.
std::vector<device_function> find_device_functions(const source& code);

}  // namespace cuguard::detail::emulator
