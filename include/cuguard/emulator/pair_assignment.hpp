// Lets `pair = {}` and `pair = {a, b}` compile for half2 and bfloat162, as they do in a kernel under nvcc.
//
// A host compiler cannot choose between assigning a pair and assigning its raw form. So while the toolkit's
// header is read, a macro of the pair's name puts better assignments before its default constructor, which is
// the one place where the name comes with empty parentheses.
#pragma once
#pragma GCC system_header

#include <cstddef>
#include <initializer_list>
#include <type_traits>

namespace cuguard::detail::emulator {

/// Nothing converts to this, so only an empty list holds it.
struct no_element {
  explicit no_element() = default;
};

}  // namespace cuguard::detail::emulator

/// The assignments if there are no arguments, and otherwise nothing.
#define CUGUARD_LIST_ASSIGNMENTS_IF_EMPTY(...) CUGUARD_LIST_ASSIGNMENTS##__VA_OPT__(_LEFT_OUT)
#define CUGUARD_LIST_ASSIGNMENTS_LEFT_OUT
#define CUGUARD_LIST_ASSIGNMENTS                                                        \
  auto& operator=(::std::initializer_list<::cuguard::detail::emulator::no_element>) {   \
    x = y = decltype(x){};                                                              \
    return *this;                                                                       \
  }                                                                                     \
  template <class Element, ::std::size_t Count, class = ::std::enable_if_t<Count == 2>> \
  auto& operator=(Element(&&elements)[Count]) {                                         \
    x = elements[0];                                                                    \
    y = elements[1];                                                                    \
    return *this;                                                                       \
  }
