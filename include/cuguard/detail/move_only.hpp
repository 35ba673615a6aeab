#pragma once

#include <cuguard/detail/advice.hpp>

/// Declares an owner's moves, and deletes its copies in a way that tells the user what to write.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define CUGUARD_MOVE_ONLY(Buffer)                                                                      \
  Buffer(Buffer&&) noexcept = default;                                                                 \
  Buffer& operator=(Buffer&&) noexcept = default;                                                      \
  Buffer(const Buffer&,                                                                                \
         detail::advice::capture_its_span_in_a_lambda_or_use_clone_to_copy_or_std_move = {}) = delete; \
  detail::advice::use_clone_to_copy_or_std_move_to_transfer_a_buffer operator=(                        \
      detail::advice::use_clone_to_copy_or_std_move_to_transfer<Buffer>) = delete;                     \
  ~Buffer() = default
// NOLINTEND(bugprone-macro-parentheses)
