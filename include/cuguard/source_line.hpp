// A line of the user's source, which reports name.
#pragma once

#include <cuguard/detail/config.hpp>

namespace cuguard {

class source_line;

namespace detail {

/// What the library keeps of a `source_line`. It is empty where the line is not known.
struct site {
  const char* file = nullptr;
  int line = 0;

  /// For a function that a kernel may call.
  CUGUARD_INLINE static constexpr site on_either_side(const char* file = __builtin_FILE(),
                                                      int line = __builtin_LINE()) {
    return {file, line};
  }

  // For the rest. nvcc's device pass has no use for the line, and crashes on it where a member array is
  // initialised with temporaries, as in `stream pair[2]{stream(), stream()}`.
#if defined(__CUDA_ARCH__) && !defined(CUGUARD_EMULATOR)
  static constexpr site here() { return {}; }
#else
  static constexpr site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
#endif

  CUGUARD_INLINE constexpr operator source_line() const;
};

}  // namespace detail

/// The last parameter of cuguard's functions. A wrapper that takes `source_line at = source_line::current()`
/// and passes it on has reports name its caller's line.
class source_line {
 public:
  /// This line or, as a default argument, the caller's.
  CUGUARD_INLINE static constexpr source_line current(const char* file = __builtin_FILE(),
                                                      int line = __builtin_LINE()) {
    detail::site place{file, line};
    return source_line(place);
  }

  CUGUARD_INLINE constexpr const char* file_name() const { return place_.file; }
  CUGUARD_INLINE constexpr int line() const { return place_.line; }

  CUGUARD_INLINE constexpr operator detail::site() const { return place_; }

 private:
  // Braces cannot bind to this reference, so `{}` and `{0, 0}` are never taken for a line.
  CUGUARD_INLINE constexpr explicit source_line(detail::site& place) : place_(place) {}

  detail::site place_;
};

CUGUARD_INLINE constexpr detail::site::operator source_line() const {
  return source_line::current(file, line);
}

}  // namespace cuguard
