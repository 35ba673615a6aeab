#pragma once

#include <map>
#include <string>

#include "rewriter/tokens.hpp"

namespace cuguard::detail::emulator {

/// The tokens from `begin` up to, and without, `end`.
struct token_range {
  std::size_t begin;
  std::size_t end;
};

/// A preprocessed file and the edits made to it. Edits touch only tokens, so every line keeps its number.
class source {
 public:
  /// `text` must outlive this object.
  explicit source(std::string_view text) : text_(text), tokens_(tokenize(text)) {}

  std::size_t size() const noexcept { return tokens_.size(); }

  /// The token as it was before any edit; an empty one beyond either end.
  token operator[](std::size_t index) const noexcept { return index < size() ? tokens_[index] : token{}; }

  /// The bracket that closes the `(`, `[`, `{` or `<` at `index`, or `index` itself if there is none.
  std::size_t closer(std::size_t index) const noexcept;
  /// The reverse of `closer`.
  std::size_t opener(std::size_t index) const noexcept;

  /// The first of `texts` in `range` that no brackets enclose, or `range.end`.
  std::size_t find(token_range range, std::initializer_list<std::string_view> texts) const noexcept;
  /// The parts between the commas that no brackets enclose.
  std::vector<token_range> split(token_range range) const;
  /// The original tokens, on one line.
  std::string spell(token_range range) const;

  bool is_in_system_header(std::size_t index) const noexcept;

  void replace(std::size_t index, std::string text);
  void insert_before(std::size_t index, const std::string& text);
  void insert_after(std::size_t index, const std::string& text);
  /// Notes an error at the line of the token.
  void reject(std::size_t index, const std::string& message);

  std::string edited() const;
  /// What was rejected, a line each, in a compiler's format.
  const std::string& errors() const noexcept { return errors_; }

 private:
  struct edit {
    std::string before;
    std::string text;
    std::string after;
  };

  edit& edit_of(std::size_t index);
  std::string_view since_line_marker(std::size_t index) const noexcept;
  std::string location_of(std::size_t index) const;

  std::string_view text_;
  std::vector<token> tokens_;
  std::map<std::size_t, edit> edits_;
  std::string errors_;
};

}  // namespace cuguard::detail::emulator
