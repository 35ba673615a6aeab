// A deleted function cannot carry a message in C++17, but compilers print its signature. These types
// stand in such signatures, so that the error says what to write while type traits still say "no".
#pragma once

namespace cuguard::detail::advice {

struct store_the_buffer_in_a_variable_first {};
struct use_clone_to_copy_or_std_move_to_transfer_a_buffer {};
struct use_fill_for_a_value_or_empty_braces_for_the_default_stream {};
struct write_empty_braces_for_the_default_stream {};

/// For an assignment, which can have no second parameter, and whose return type nvcc does not print.
template <class Buffer>
using use_clone_to_copy_or_std_move_to_transfer = const Buffer&;

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

}  // namespace cuguard::detail::advice
