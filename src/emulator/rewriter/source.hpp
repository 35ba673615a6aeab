#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "rewriter/tokens.hpp"

namespace cuguard::detail::emulator {

/// The tokens from `begin` up to, and without, `end`.
struct token_range {
  std::size_t begin;
  std::size_t end;

  bool empty() const noexcept { return begin >= end; }
};

/// A preprocessed file and the edits made to it. Edits touch only tokens, so every line keeps its number.
class source {
 public:
  /// `text` must outlive this object. If its brackets do not pair up there is an error at once, and the file
  /// is not fit for any pass.
  explicit source(std::string_view text);

  std::size_t size() const noexcept { return tokens_.size(); }

  /// The token as it was before any edit; an empty one beyond either end.
  token operator[](std::size_t index) const noexcept { return index < size() ? tokens_[index] : token{}; }

  /// The bracket that closes the `(`, `[`, `{` or `<` at `index`, or `index` itself if there is none. A `<`
  /// that compares or shifts has none.
  std::size_t closer(std::size_t index) const noexcept { return std::max(index, partner(index)); }
  /// The reverse of `closer`.
  std::size_t opener(std::size_t index) const noexcept { return std::min(index, partner(index)); }
  /// The innermost `(`, `[` or `{` around the token, or `size()`.
  std::size_t enclosing(std::size_t index) const noexcept;

  /// The first of `texts` in `range` that no brackets enclose, or `range.end`.
  std::size_t find(token_range range, std::initializer_list<std::string_view> texts) const noexcept;
  /// Whether `range` has the token, within brackets or not.
  bool mentions(token_range range, std::string_view text) const noexcept;
  /// The parts between the commas that no brackets enclose.
  std::vector<token_range> split(token_range range) const;
  /// The original tokens, on one line.
  std::string spell(token_range range) const;

  bool is_in_system_header(std::size_t index) const;

  void replace(std::size_t index, std::string text);
  void insert_before(std::size_t index, const std::string& text);
  void insert_after(std::size_t index, const std::string& text);
  /// Removes the tokens with their edits, and returns what they had become, on one line.
  std::string cut(token_range range);
  /// Notes an error at the line of the token.
  void reject(std::size_t index, const std::string& message);
  void warn(std::size_t index, const std::string& message);

  std::string edited() const;
  /// What was rejected, a line each, in a compiler's format.
  const std::string& errors() const noexcept { return errors_; }
  const std::string& warnings() const noexcept { return warnings_; }

 private:
  struct edit {
    std::string before;
    std::string text;
    std::string after;
  };

  edit& edit_of(std::size_t index);
  std::size_t partner(std::size_t index) const noexcept { return index < size() ? partners_[index] : index; }
  bool is_joined_to_previous(std::size_t index) const noexcept;
  std::string diagnostic(std::size_t index, const char* severity, const std::string& message) const;

  std::string_view text_;
  std::vector<token> tokens_;
  std::vector<std::size_t> partners_;
  std::map<std::size_t, edit> edits_;
  std::string errors_;
  std::string warnings_;
};

}  // namespace cuguard::detail::emulator
