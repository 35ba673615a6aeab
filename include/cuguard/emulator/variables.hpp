// How the rewriter makes `__device__`, `__constant__` and `__managed__` variables known to the emulator.
#pragma once

#include <cstddef>
#include <type_traits>

namespace cuguard::detail::emulator {

enum class variable_kind { per_device, constant, managed };

/// Takes the variable's present value for its initial one.
class variable_registration {
 public:
  variable_registration(const volatile void* address, std::size_t bytes, variable_kind kind);
  variable_registration(const variable_registration&) = delete;
  variable_registration& operator=(const variable_registration&) = delete;
  ~variable_registration();

 private:
  const volatile void* address_;
};

/// Naming `registered<v, ...>::entry` registers `v` at start-up, even if it is a static of a function.
template <auto& Variable, bool IsManaged, class = void>
struct registered {
  using type = std::remove_reference_t<decltype(Variable)>;
  static constexpr variable_kind kind = IsManaged               ? variable_kind::managed
                                        : std::is_const_v<type> ? variable_kind::constant
                                                                : variable_kind::per_device;

  // NOLINTNEXTLINE(bugprone-sizeof-expression): a variable may well be a pointer to a struct
  static inline const variable_registration entry{__builtin_addressof(Variable), sizeof(type), kind};
};

/// A function that is declared by way of a `typedef` looks like a variable to the rewriter.
template <auto& Function, bool IsManaged>
struct registered<Function, IsManaged,
                  std::enable_if_t<std::is_function_v<std::remove_reference_t<decltype(Function)>>>> {
  static constexpr bool entry = false;
};

}  // namespace cuguard::detail::emulator
