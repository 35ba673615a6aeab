// The operators for `reduce` and the scans of cooperative groups.
#pragma once

namespace cooperative_groups {

template <class T>
struct plus {
  T operator()(T a, T b) const { return static_cast<T>(a + b); }
};

/// Unlike `std::less`, returns the lesser value.
template <class T>
struct less {
  T operator()(T a, T b) const { return b < a ? b : a; }
};

/// Unlike `std::greater`, returns the greater value.
template <class T>
struct greater {
  T operator()(T a, T b) const { return a < b ? b : a; }
};

template <class T>
struct bit_and {
  T operator()(T a, T b) const { return static_cast<T>(a & b); }
};

template <class T>
struct bit_or {
  T operator()(T a, T b) const { return static_cast<T>(a | b); }
};

template <class T>
struct bit_xor {
  T operator()(T a, T b) const { return static_cast<T>(a ^ b); }
};

}  // namespace cooperative_groups
